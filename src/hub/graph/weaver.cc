#include "hub/graph/weaver.h"

#include <algorithm>
#include <unordered_set>

#include "hub/graph/node_ids.h"

namespace weir::hub {
namespace {

using graph::Carries;
using graph::EdgeType;
using graph::Label;
using graph::NodeId;

Carries CarriedBy(const ColumnLink& link) {
  if (link.is_indirect) return Carries::kNothing;
  if (link.protection == ColumnLink::Protection::kNone) return Carries::kValues;
  return link.protection == ColumnLink::Protection::kMasked ? Carries::kMasked : Carries::kTokens;
}

bool IsAgent(Label label) {
  return label == Label::kApplication || label == Label::kTransformation;
}

}  // namespace

void Weaver::Read(NodeId consumer, NodeId dataset, bool is_assumed) {
  graph::Builder& builder = assembly_.builder;
  const bool consumes = builder[dataset].label == Label::kKafkaTopic &&
                        builder[consumer].label != Label::kTransformation;
  builder.Connect({consumer, dataset, consumes ? EdgeType::kConsumesFrom : EdgeType::kReadsFrom,
                   Carries::kValues, is_assumed});
}

void Weaver::Write(NodeId producer, NodeId dataset) {
  graph::Builder& builder = assembly_.builder;
  const bool produces = builder[dataset].label == Label::kKafkaTopic &&
                        builder[producer].label != Label::kTransformation;
  // A table has no say in which of its columns go out, so any may.
  builder.Connect({producer, dataset, produces ? EdgeType::kProducesTo : EdgeType::kWritesTo,
                   Carries::kValues,
                   !IsAgent(builder[producer].label) && !traced_.contains({producer, dataset})});
}

bool Weaver::ReadColumn(NodeId reader, NodeId dataset, std::string_view path) {
  const std::vector<Assembly::Column> columns = assembly_.ColumnsAt(dataset, path);
  for (const Assembly::Column& column : columns) {
    assembly_.builder.Connect({reader, column.field, EdgeType::kReadsFrom});
  }
  return assembly_.builder[columns.front().field].holder != dataset ||
         assembly_.SchemasOf(dataset).empty();
}

// What is nested goes with its namesake, or if it has none, with the whole.
void Weaver::LinkColumns(NodeId from, std::string_view source, NodeId to, std::string_view target,
                         Carries carries) {
  traced_.emplace(from, to);
  const std::vector<Assembly::Column> sources = assembly_.ColumnsAt(from, source);
  const std::vector<Assembly::Column> targets = assembly_.ColumnsAt(to, target);
  const auto link = [&](NodeId derived, NodeId origin) {
    if (derived == origin) return;
    assembly_.builder.Connect({derived, origin, EdgeType::kDerivedFrom, carries});
  };
  const auto counterparts = [](const auto& columns, const std::string& rest) {
    const auto alike = std::ranges::equal_range(columns, rest, {}, &Assembly::Column::rest);
    if (!alike.empty()) return alike;
    return std::ranges::equal_range(columns, columns.front().rest, {}, &Assembly::Column::rest);
  };
  for (const auto& [origin, rest] : sources) {
    for (const Assembly::Column& each : counterparts(targets, rest)) link(each.field, origin);
  }
  for (const auto& [derived, rest] : targets) {
    for (const Assembly::Column& each : counterparts(sources, rest)) link(derived, each.field);
  }
}

void Weaver::LinkNamesakes(const Guess& guess) {
  if (guess.from == guess.to || traced_.contains({guess.from, guess.to})) return;
  std::unordered_set<NodeId> read;
  for (const std::string& path : guess.fields) {
    for (const auto& column : assembly_.ColumnsAt(guess.from, path)) read.insert(column.field);
  }
  const Assembly::Columns& targets = assembly_.ColumnsOf(guess.to);
  if (targets.empty()) return;
  for (const auto& [path, origin] : assembly_.ColumnsOf(guess.from)) {
    if (!read.empty() && !read.contains(origin)) continue;
    for (auto [at, end] = targets.equal_range(path); at != end; ++at) {
      if (at->second == origin) continue;
      assembly_.builder.Connect(
          {at->second, origin, EdgeType::kDerivedFrom, Carries::kValues, true});
    }
  }
}

void Weaver::LinkSchemas(NodeId from, NodeId to, bool is_assumed) {
  const auto schemas_of = [&](NodeId node) {
    return assembly_.builder[node].label == Label::kSchema ? std::vector{node}
                                                           : assembly_.SchemasOf(node);
  };
  for (const NodeId origin : schemas_of(from)) {
    for (const NodeId derived : schemas_of(to)) {
      if (derived == origin) continue;
      assembly_.builder.Connect(
          {derived, origin, EdgeType::kDerivedFrom, Carries::kValues, is_assumed});
    }
  }
}

void Weaver::AddFlow(const Flow& flow) {
  const NodeId agent = assembly_.NodeOf(flow);
  const auto nodes_of = [&](const std::vector<Dataset>& datasets) {
    std::vector<NodeId> nodes;
    nodes.reserve(datasets.size());
    for (const Dataset& dataset : datasets) nodes.push_back(assembly_.NodeOf(dataset));
    return nodes;
  };
  const std::vector<NodeId> inputs = nodes_of(flow.inputs);
  const std::vector<NodeId> outputs = nodes_of(flow.outputs);

  std::vector<bool> is_traced_in(inputs.size());
  // Who reads what the schema lacks, such as a Kafka record's `value`, may get any field out of it.
  std::vector<bool> reads_unknown(inputs.size());
  std::vector<bool> is_traced_out(outputs.size());
  for (const ColumnLink& link : flow.columns) {
    is_traced_in[link.input] = is_traced_out[link.output] = true;
    if (!ReadColumn(agent, inputs[link.input], link.from)) reads_unknown[link.input] = true;
    LinkColumns(inputs[link.input], link.from, outputs[link.output], link.to, CarriedBy(link));
  }
  for (size_t in = 0; in < inputs.size(); ++in) {
    const std::vector<std::string>& fields = flow.inputs[in].fields;
    for (const std::string& path : fields) {
      if (!ReadColumn(agent, inputs[in], path)) reads_unknown[in] = true;
    }
    Read(agent, inputs[in], reads_unknown[in] || (fields.empty() && !is_traced_in[in]));
  }
  for (size_t out = 0; out < outputs.size(); ++out) {
    Write(agent, outputs[out]);
    for (size_t in = 0; in < inputs.size() && !is_traced_out[out]; ++in) {
      guesses_.push_back({inputs[in], outputs[out], flow.inputs[in].fields});
    }
  }
}

void Weaver::AddPassage(NodeId from, NodeId to, const Json& columns, std::span<const NodeId> jobs) {
  const graph::Builder& builder = assembly_.builder;
  if (from == to || builder[to].is_dropped) return;
  passages_.push_back({from, to, {jobs.begin(), jobs.end()}});
  if (IsAgent(builder[from].label)) return;
  const bool is_to_agent = IsAgent(builder[to].label);
  for (const Json& column : columns.items()) {
    const std::string& source = column["from"].text();
    const std::string& target = column["to"].text();
    if (source.empty()) continue;
    for (const NodeId job : jobs) ReadColumn(job, from, source);
    if (is_to_agent) {
      traced_.emplace(from, to);
      ReadColumn(to, from, source);
    } else {
      LinkColumns(from, source, to, target.empty() ? source : target, Carries::kValues);
    }
  }
  if (!is_to_agent) guesses_.push_back({from, to});
}

void Weaver::AddLikeness(NodeId from, NodeId to) {
  LinkSchemas(from, to, false);
  guesses_.push_back({from, to});
}

void Weaver::Draw(const Passage& passage) {
  const auto& [from, to, named] = passage;
  graph::Builder& builder = assembly_.builder;
  const Label source = builder[from].label;
  const Label target = builder[to].label;
  const bool is_assumed = !traced_.contains({from, to});
  LinkSchemas(from, to, is_assumed);
  if (source == Label::kSchema && target == Label::kSchema) return;

  const bool consumes =
      IsAgent(target) || (source == Label::kKafkaTopic && target == Label::kTable);
  const bool produces =
      IsAgent(source) || (source == Label::kTable && target == Label::kKafkaTopic);
  if (consumes) Read(to, from, is_assumed);
  if (produces) Write(from, to);
  std::vector<NodeId> jobs = IsAgent(source) || IsAgent(target) ? std::vector<NodeId>() : named;
  if (jobs.empty() && !consumes && !produces) {
    jobs.push_back(builder.Add({.label = Label::kTransformation,
                                .is_implied = true,
                                .id = NodeIdOf("lineage", builder[to].id),
                                .name = Format("into {}", builder[to].name),
                                .properties = R"({"type":"lineage"})"}));
  }
  for (const NodeId job : jobs) {
    Read(job, from, is_assumed);
    Write(job, to);
  }
}

void Weaver::Finish() {
  for (const Passage& passage : passages_) Draw(passage);
  for (const Guess& guess : guesses_) LinkNamesakes(guess);
}

}  // namespace weir::hub
