#include "hub/observations/lineage_event.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "hub/observations/dataset_names.h"
#include "hub/observations/flow_json.h"
#include "hub/observations/moments.h"

namespace weir::hub {
namespace {

using About = RunFacts::About;

// In the order that counts for events of one millisecond.
constexpr auto kEventTypes =
    std::to_array<std::string_view>({"", "START", "RUNNING", "OTHER", "ABORT", "FAIL", "COMPLETE"});

Result<std::string> NameMember(const Json& object, std::string_view key) {
  const Json& name = object[key];
  if (!name.is_string() || Trim(name.text()).empty()) return Invalid("'{}' must be text", key);
  WEIR_RETURN_IF_ERROR(In(key, CheckLineageName(name.text())));
  return name.text();
}

Result<Dataset> DatasetOfEntry(const Json& entry) {
  WEIR_ASSIGN_OR_RETURN(const std::string name_space, NameMember(entry, "namespace"));
  WEIR_ASSIGN_OR_RETURN(const std::string name, NameMember(entry, "name"));
  Dataset dataset = DatasetNamed(name_space, name);
  WEIR_RETURN_IF_ERROR(ParseDataset(DatasetAsJson(dataset)));
  return dataset;
}

bool IsDeletedFacet(const Json& facet) { return facet["_deleted"] == Json(true); }

// Spark names a table of its own catalog under the warehouse's path.
Result<Dataset> DatasetOfSymlink(const Json& identifier) {
  WEIR_ASSIGN_OR_RETURN(Dataset dataset, DatasetOfEntry(identifier));
  const std::string& name = identifier["name"].text();
  const bool is_table = EqualsIgnoringCase(identifier["type"].text(), "TABLE");
  return IsPath(dataset) && is_table && !name.contains('/') ? Dataset{.name = name} : dataset;
}

Status ReadSymlinks(const Json& facet, const Dataset& dataset, LineageEvent& event) {
  if (!facet.is_object()) return {};
  std::vector<Dataset> names = {dataset};
  if (!IsDeletedFacet(facet)) {
    for (const Json& identifier : facet["identifiers"].items()) {
      WEIR_ASSIGN_OR_RETURN(names.emplace_back(), DatasetOfSymlink(identifier));
    }
  }
  const auto table = std::ranges::find_if_not(names, IsPath);
  for (const Dataset& name : names) {
    if (!IsPath(name)) continue;
    event.tables_by_path[name.name] = table == names.end() ? std::nullopt : std::optional(*table);
  }
  return {};
}

// `column` is the output's entry, where older producers say that it is masked.
Result<Json> LinkOfInputField(const Json& input, const std::string& to, const Json& column) {
  WEIR_ASSIGN_OR_RETURN(const Dataset dataset, DatasetOfEntry(input));
  WEIR_ASSIGN_OR_RETURN(std::string from, NameMember(input, "field"));
  const std::vector<Json>& steps = input["transformations"].items();
  const auto is_indirect = [](const Json& step) { return step["type"].text() == "INDIRECT"; };
  const auto is_clear = [&](const Json& step) {
    return !is_indirect(step) && step["masking"] != Json(true);
  };
  const bool indirect = !steps.empty() && std::ranges::all_of(steps, is_indirect);
  const bool masked = steps.empty() ? column["transformationType"].text() == "MASKED"
                                    : !indirect && std::ranges::none_of(steps, is_clear);
  return Json::Array({DatasetAsJson(dataset), std::move(from), to, masked, indirect});
}

Result<Json> LinksOfFacet(const Json& facet) {
  if (IsDeletedFacet(facet)) return Json();
  Json links = Json::Array();
  for (const auto& [to, column] : facet["fields"].members()) {
    WEIR_RETURN_IF_ERROR(CheckLineageName(to));
    for (const Json& input : column["inputFields"].items()) {
      WEIR_ASSIGN_OR_RETURN(Json link, In(to, LinkOfInputField(input, to, column)));
      links.Push(std::move(link));
    }
  }
  for (const Json& input : facet["dataset"].items()) {
    WEIR_ASSIGN_OR_RETURN(Json link, In("dataset", LinkOfInputField(input, "", {})));
    links.Push(std::move(link));
  }
  return links;
}

Status ReadEventDataset(const Json& entry, About side, int64_t order, LineageEvent& event) {
  WEIR_ASSIGN_OR_RETURN(Dataset dataset, DatasetOfEntry(entry));
  const Json& facets = entry["facets"];
  WEIR_RETURN_IF_ERROR(In("symlinks", ReadSymlinks(facets["symlinks"], dataset, event)));
  if (facets["lifecycleStateChange"]["lifecycleStateChange"].text() == "DROP") return {};
  const Json key = DatasetAsJson(dataset);
  event.facts.State(side, key, order, true);
  if (side == About::kOutput && facets["columnLineage"].is_object()) {
    WEIR_ASSIGN_OR_RETURN(Json links, In("columnLineage", LinksOfFacet(facets["columnLineage"])));
    event.facts.State(About::kColumns, key, order, std::move(links));
  }
  event.datasets.push_back(std::move(dataset));
  return {};
}

Status ReadEventDatasets(const Json& tree, About side, int64_t order, LineageEvent& event) {
  const std::string_view key = side == About::kInput ? "inputs" : "outputs";
  const Json& list = tree[key];
  if (!list.is_null() && !list.is_array()) return Invalid("'{}' must be a list", key);
  for (size_t i = 0; i < list.items().size(); ++i) {
    WEIR_RETURN_IF_ERROR(
        In(Format("{}[{}]", key, i), ReadEventDataset(list.items()[i], side, order, event)));
  }
  return {};
}

Status ReadEventJob(const Json& job, int64_t order, RunFacts& facts) {
  WEIR_ASSIGN_OR_RETURN(const std::string name_space, NameMember(job, "namespace"));
  WEIR_ASSIGN_OR_RETURN(const std::string name, NameMember(job, "name"));
  const std::string full_name = Format("{}/{}", WithoutCredentials(name_space), name);
  WEIR_RETURN_IF_ERROR(CheckLineageName(full_name));
  facts.State(About::kName, {}, order, full_name);

  // A label that is unfit is not worth the event's lineage.
  const auto state = [&](About about, const Json& facet, const std::string& text) {
    if (!facet.is_object() || !CheckLineageName(text)) return;
    facts.State(about, {}, order, IsDeletedFacet(facet) ? Json() : Json(text));
  };
  const Json& type = job["facets"]["jobType"];
  state(About::kType, type, ToLower(type["integration"].text()));
  const Json& ownership = job["facets"]["ownership"];
  const std::vector<Json>& owners = ownership["owners"].items();
  state(About::kOwner, ownership, owners.empty() ? "" : owners.front()["name"].text());
  const Json& code = job["facets"]["sourceCodeLocation"];
  state(About::kCode, code, WithoutCredentials(code["url"].text()));
  return {};
}

}  // namespace

Result<LineageEvent> ParseLineageEvent(const Json& tree) {
  if (!tree.is_object()) return Invalid("an event is an object, not {}", tree.KindName());
  LineageEvent event;
  WEIR_ASSIGN_OR_RETURN(event.time, ReadMoment(tree, "eventTime"));
  if (tree["job"].is_null()) {
    if (tree["dataset"].is_null()) return Invalid("an event needs a 'job' or a 'dataset'");
    WEIR_ASSIGN_OR_RETURN(const Dataset dataset, In("dataset", DatasetOfEntry(tree["dataset"])));
    WEIR_RETURN_IF_ERROR(
        In("symlinks", ReadSymlinks(tree["dataset"]["facets"]["symlinks"], dataset, event)));
    return event;
  }
  const auto* type = std::ranges::find(kEventTypes, tree["eventType"].text());
  if (type == kEventTypes.end()) {
    return Invalid("'eventType' must be START, RUNNING, COMPLETE, ABORT, FAIL or OTHER");
  }
  const int64_t order = (event.time * std::ssize(kEventTypes)) + (type - kEventTypes.begin());
  if (!tree["run"].is_null()) {
    WEIR_ASSIGN_OR_RETURN(event.run_id,
                          In("run", NameMember(tree["run"], "runId")).transform(ToLower));
    if (*type == "COMPLETE") event.facts.State(About::kCompleted, {}, order, true);
  }
  WEIR_RETURN_IF_ERROR(In("job", ReadEventJob(tree["job"], order, event.facts)));
  WEIR_RETURN_IF_ERROR(ReadEventDatasets(tree, About::kInput, order, event));
  WEIR_RETURN_IF_ERROR(ReadEventDatasets(tree, About::kOutput, order, event));
  return event;
}

}  // namespace weir::hub
