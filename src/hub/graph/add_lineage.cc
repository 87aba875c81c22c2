#include "hub/graph/add_lineage.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "store/layout.h"

namespace weir::hub {
namespace {

using graph::kNoNode;
using graph::NodeId;

struct TargetKind {
  std::string_view key;
  std::string_view platform;
  std::string_view word;  // that a lineage entry's type starts with
};

constexpr auto kTargetKinds = std::to_array<TargetKind>({
    {"kafkaTopics", store::kKafka, "kafka"},
    {"unityTables", store::kUnityCatalog, "unity"},
    {"snowflakeTables", "snowflake", "snowflake"},
    {"bigqueryTables", "bigquery", "bigquery"},
    {"icebergTables", "iceberg", "iceberg"},
});

// An entry is a name, or an object that has one.
const std::string& NameOfEntry(const Json& entry) {
  return entry.is_object() ? entry["name"].text() : entry.text();
}

bool HasAnyWord(std::string_view type, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](std::string_view word) { return type.contains(word); });
}

Flow FlowOfEntry(const Json& entry, Flow::Kind kind) {
  return {kind, NameOfEntry(entry), entry["type"].text(), entry["owner"].text(),
          entry["code"].text()};
}

// Where the entry names no context, one in that of `near` comes before any other.
NodeId DatasetNear(Assembly& assembly, Dataset dataset, const store::Subject& near) {
  if (dataset.context.empty()) {
    dataset.context = near.context;
    const bool is_beside = dataset.kind == Dataset::Kind::kTopic
                               ? near.platform == store::kKafka
                               : !assembly.matcher.Find(dataset).empty();
    if (!is_beside) dataset.context.clear();
  }
  return assembly.NodeOf(std::move(dataset));
}

NodeId SchemaOfEntry(const Assembly& assembly, const Json& entry, const store::Subject& near) {
  const Result<store::Reference> named = store::ParseReference(NameOfEntry(entry));
  if (!named) return kNoNode;
  const std::string& stated = entry["context"].text();
  const std::optional<size_t> found = assembly.matcher.Find(
      named->context.value_or(stated.empty() ? near.context : stated), named->subject);
  return found ? assembly.entries[*found].current : kNoNode;
}

// Types are free text. What is neither data nor a job is taken for an application of that type.
NodeId NodeOfEntry(Assembly& assembly, const Json& entry, const store::Subject& near) {
  const std::string type = ToLower(entry["type"].text());
  if (NameOfEntry(entry).empty()) return kNoNode;
  if (type == "schema" || type == "subject") return SchemaOfEntry(assembly, entry, near);
  Dataset dataset{.name = NameOfEntry(entry), .context = entry["context"].text()};
  for (const TargetKind& kind : kTargetKinds) {
    if (type.starts_with(kind.word)) dataset.platform = kind.platform;
  }
  if (type.contains("topic") || type == store::kKafka) {
    dataset.kind = Dataset::Kind::kTopic;
    dataset.platform = store::kKafka;
  } else if (type == "api") {
    dataset.kind = Dataset::Kind::kApi;
  } else if (HasAnyWord(type, {"job", "transformation", "pipeline", "notebook"})) {
    return assembly.NodeOf(FlowOfEntry(entry, Flow::Kind::kJob));
  } else if (dataset.platform == store::kKafka || (!type.empty() && dataset.platform.empty() &&
                                                   !HasAnyWord(type, {"table", "view", "delta"}) &&
                                                   assembly.matcher.Find(dataset).empty())) {
    return assembly.NodeOf(FlowOfEntry(entry, Flow::Kind::kApplication));
  }
  return DatasetNear(assembly, std::move(dataset), near);
}

void AddLineageOf(size_t index, Assembly& assembly, Weaver& weaver) {
  const Assembly::Entry& entry = assembly.entries[index];
  const store::Subject& subject = assembly.subjects[index];
  std::vector<NodeId> jobs;
  for (const Json& job : entry.lineage["transformations"].items()) {
    if (NameOfEntry(job).empty()) continue;
    jobs.push_back(assembly.NodeOf(FlowOfEntry(job, Flow::Kind::kJob)));
  }
  const NodeId own = entry.dataset != kNoNode ? entry.dataset : entry.current;
  const bool has_sources = !entry.lineage["upstreamSources"].items().empty();
  const bool has_targets = !entry.lineage["downstreamTargets"].items().empty();
  for (const bool is_source : {true, false}) {
    const char* key = is_source ? "upstreamSources" : "downstreamTargets";
    for (const Json& link : entry.lineage[key].items()) {
      const NodeId other = NodeOfEntry(assembly, link, subject);
      if (other == kNoNode) {
        assembly.warnings.push_back(Format("{}: an entry of lineage.{} names nothing that is known",
                                           subject.DisplayName(), key));
        continue;
      }
      const NodeId here =
          assembly.builder[other].label == graph::Label::kSchema ? entry.current : own;
      // The jobs make the subject's data; if it has no sources, they take it to its targets.
      weaver.AddPassage(is_source ? other : here, is_source ? here : other, link["columns"],
                        is_source == has_sources ? std::span(jobs) : std::span<NodeId>());
    }
  }
  if (has_sources || has_targets) return;
  for (const NodeId job : jobs) weaver.AddPassage(job, own, {});
}

void AddTarget(size_t index, NodeId target, Assembly& assembly, Weaver& weaver) {
  Assembly::Entry& entry = assembly.entries[index];
  if (target == entry.dataset) return;
  assembly.Place(index, target);
  // A topic may carry the records of several subjects.
  const bool is_record = assembly.builder[target].label == graph::Label::kKafkaTopic &&
                         assembly.subjects[index].platform == store::kKafka;
  if (is_record && entry.dataset == kNoNode) entry.dataset = target;
  if (is_record || assembly.SchemasOf(target).empty()) {
    assembly.Describe(target, entry.current);
  } else {
    weaver.AddLikeness(entry.current, target);
  }
}

}  // namespace

void AddTargets(Assembly& assembly, Weaver& weaver) {
  for (size_t index = 0; index < assembly.entries.size(); ++index) {
    for (const auto& [key, platform, word] : kTargetKinds) {
      for (const Json& target : assembly.entries[index].targets[key].items()) {
        if (NameOfEntry(target).empty()) continue;
        const Dataset dataset{
            .kind = platform == store::kKafka ? Dataset::Kind::kTopic : Dataset::Kind::kTable,
            .name = NameOfEntry(target),
            .platform = std::string(platform),
            .context = target["context"].text()};
        AddTarget(index, DatasetNear(assembly, dataset, assembly.subjects[index]), assembly,
                  weaver);
      }
    }
  }
}

void AddLineage(Assembly& assembly, Weaver& weaver) {
  for (size_t index = 0; index < assembly.entries.size(); ++index) {
    AddLineageOf(index, assembly, weaver);
    assembly.entries[index].lineage = {};
  }
}

}  // namespace weir::hub
