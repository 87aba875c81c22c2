#include "hub/observations/run_facts.h"

#include <algorithm>

#include "hub/observations/flow_json.h"
#include "hub/observations/flow_union.h"

namespace weir::hub {
namespace {

// A stream may name a new path in each of its events for ever.
constexpr size_t kMostFacts = 10'000;

// Builds a flow from datasets that are given as the text of their JSON.
class RunFlow {
 public:
  Result<size_t> Input(const std::string& dataset) { return Add(dataset, inputs_, flow_.inputs); }
  Result<size_t> Output(const std::string& dataset) {
    return Add(dataset, outputs_, flow_.outputs);
  }

  Status Link(const std::string& dataset, const Json& links) {
    WEIR_ASSIGN_OR_RETURN(const size_t output, Output(dataset));
    if (!links.items().empty()) ++linked_outputs_;
    for (const Json& link : links.items()) {
      const std::vector<Json>& parts = link.items();
      WEIR_ASSIGN_OR_RETURN(const size_t input, Input(ToJson(parts[0])));
      flow_.inputs[input].fields.push_back(parts[1].text());
      if (parts[2].text().empty()) continue;
      using enum ColumnLink::Protection;
      flow_.columns.push_back({input, parts[1].text(), output, parts[2].text(),
                               parts[3] == Json(true) ? kMasked : kNone, parts[4] == Json(true)});
    }
    return {};
  }

  Flow Finish() && {
    // An output without column lineage may come from any field.
    if (linked_outputs_ < flow_.outputs.size()) {
      for (Dataset& input : flow_.inputs) input.fields.clear();
    }
    return UniteFlows({&flow_, 1});
  }

 private:
  static Result<size_t> Add(const std::string& dataset, std::map<std::string, size_t>& places,
                            std::vector<Dataset>& list) {
    const auto [entry, is_new] = places.try_emplace(dataset, list.size());
    if (is_new) {
      WEIR_ASSIGN_OR_RETURN(list.emplace_back(), ParseJson(dataset).and_then(ParseDataset));
    }
    return entry->second;
  }

  Flow flow_;
  std::map<std::string, size_t> inputs_;
  std::map<std::string, size_t> outputs_;
  size_t linked_outputs_ = 0;
};

}  // namespace

void RunFacts::Put(Key key, Statement statement) {
  const auto [entry, is_new] = facts_.try_emplace(std::move(key));
  Statement& held = entry->second;
  // Any rule for a tie will do that does not depend on which came first.
  if (is_new || statement.order > held.order ||
      (statement.order == held.order && ToJson(statement.value) > ToJson(held.value))) {
    held = std::move(statement);
  }
}

void RunFacts::State(About about, const Json& dataset, int64_t order, Json value) {
  Put({about, dataset.is_null() ? "" : ToJson(dataset)}, {order, std::move(value)});
}

void RunFacts::Merge(const RunFacts& other) {
  for (const auto& [key, statement] : other.facts_) Put(key, statement);
  if (facts_.size() <= kMostFacts) return;
  std::vector<int64_t> orders;
  orders.reserve(facts_.size());
  for (const auto& [key, statement] : facts_) orders.push_back(statement.order);
  std::ranges::sort(orders, std::greater());
  DropDatasetsBefore(orders[kMostFacts - 1]);
}

void RunFacts::DropDatasetsBefore(int64_t order) {
  std::erase_if(facts_, [&](const auto& fact) {
    return fact.first.first >= About::kInput && fact.second.order < order;
  });
}

void RunFacts::KeepLatestDatasets() {
  int64_t latest = 0;
  for (const auto& [key, statement] : facts_) {
    if (key.first >= About::kInput) latest = std::max(latest, statement.order);
  }
  DropDatasetsBefore(latest);
}

std::string RunFacts::Text(About about) const {
  const auto found = facts_.find({about, ""});
  return found == facts_.end() ? "" : found->second.value.text();
}

bool RunFacts::HasDatasets() const {
  return facts_.lower_bound({About::kInput, ""}) != facts_.end();
}

bool RunFacts::Names(const Dataset& dataset) const {
  const std::string key = ToJson(DatasetAsJson(dataset));
  return facts_.contains({About::kInput, key}) || facts_.contains({About::kOutput, key});
}

Result<Flow> RunFacts::AsFlow() const {
  RunFlow builder;
  for (const auto& [key, statement] : facts_) {
    const auto& [about, dataset] = key;
    if (about == About::kInput) WEIR_RETURN_IF_ERROR(builder.Input(dataset));
    if (about == About::kOutput) WEIR_RETURN_IF_ERROR(builder.Output(dataset));
    if (about == About::kColumns) WEIR_RETURN_IF_ERROR(builder.Link(dataset, statement.value));
  }
  Flow flow = std::move(builder).Finish();
  flow.name = Text(About::kName);
  flow.type = Text(About::kType);
  flow.owner = Text(About::kOwner);
  flow.code = Text(About::kCode);
  return flow;
}

Json RunFacts::Save() const {
  Json list = Json::Array();
  for (const auto& [key, statement] : facts_) {
    list.Push(
        Json::Array({static_cast<int>(key.first), key.second, statement.order, statement.value}));
  }
  return list;
}

Result<RunFacts> RunFacts::Load(const std::string& text) {
  WEIR_ASSIGN_OR_RETURN(const Json list, ParseJson(text));
  RunFacts facts;
  for (const Json& fact : list.items()) {
    const std::vector<Json>& parts = fact.items();
    if (parts.size() != 4) return Fail(ErrorKind::kIo, "the record of a run is damaged");
    facts.Put({static_cast<About>(parts[0].AsInt().value_or(0)), parts[1].text()},
              {parts[2].AsInt().value_or(0), parts[3]});
  }
  return facts;
}

}  // namespace weir::hub
