#include "hub/observations/flow_json.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "config/section.h"

namespace weir::hub {
namespace {

// Each in the order of its enum.
constexpr std::array<std::string_view, 3> kDatasetKinds = {"table", "topic", "api"};
constexpr std::array<std::string_view, 2> kFlowKinds = {"job", "application"};
constexpr std::array<std::string_view, 3> kProtections = {"none", "masked", "tokenized"};

Status CheckNameAt(const Json& where, std::string_view key, std::string_view name) {
  const Status fit = CheckLineageName(name);
  return fit ? fit : InvalidAt(where, "'{}': {}", key, fit.error().message);
}

Result<std::string> OptionalName(const Section& section, std::string_view key) {
  WEIR_ASSIGN_OR_RETURN(std::string name, section.Text(key));
  WEIR_RETURN_IF_ERROR(CheckNameAt(section.tree()[key], key, name));
  return name;
}

Result<std::string> RequiredName(const Section& section, std::string_view key) {
  WEIR_RETURN_IF_ERROR(section.RequiredText(key));
  return OptionalName(section, key);
}

// `list_key` is the one key that only an input, or only an output, has.
Result<Dataset> ParseEnd(const Json& tree, std::string_view list_key) {
  WEIR_ASSIGN_OR_RETURN(
      const Section section,
      Section::Of(tree, {"table", "topic", "api", "platform", "context", "location", list_key}));
  const auto is_given = [&](std::string_view kind) { return section.Has(kind); };
  if (std::ranges::count_if(kDatasetKinds, is_given) != 1) {
    return InvalidAt(tree, "a dataset needs one of 'table', 'topic' and 'api'");
  }
  const auto* kind = std::ranges::find_if(kDatasetKinds, is_given);
  Dataset dataset{.kind = static_cast<Dataset::Kind>(kind - kDatasetKinds.begin())};
  WEIR_ASSIGN_OR_RETURN(dataset.name, RequiredName(section, *kind));
  WEIR_ASSIGN_OR_RETURN(dataset.platform, OptionalName(section, "platform"));
  WEIR_ASSIGN_OR_RETURN(dataset.context, OptionalName(section, "context"));
  WEIR_ASSIGN_OR_RETURN(dataset.location, OptionalName(section, "location"));
  WEIR_ASSIGN_OR_RETURN(dataset.fields, section.Texts("fields"));
  for (const std::string& field : dataset.fields) {
    WEIR_RETURN_IF_ERROR(CheckNameAt(tree["fields"], "fields", field));
  }
  return dataset;
}

// The place of each input's name; absent for a name that several have.
using InputPlaces = std::map<std::string_view, std::optional<size_t>>;

InputPlaces PlacesOfInputs(const Flow& flow) {
  InputPlaces places;
  for (size_t i = 0; i < flow.inputs.size(); ++i) {
    const auto [entry, is_new] = places.emplace(flow.inputs[i].name, i);
    if (!is_new) entry->second.reset();
  }
  return places;
}

Result<size_t> InputOfLink(const Json& link, const InputPlaces& places, size_t count) {
  const Json& input = link["input"];
  if (input.is_null() && count == 1) return 0;
  if (input.is_string()) {
    const auto found = places.find(input.text());
    if (const auto place = found == places.end() ? std::nullopt : found->second) return *place;
  } else if (const auto place = static_cast<size_t>(input.AsInt().value_or(-1)); place < count) {
    return place;
  }
  return InvalidAt(link, "'input' must be the name of exactly one input, or its place from 0");
}

void AddText(Json& object, std::string key, const std::string& text) {
  if (!text.empty()) object.Add(std::move(key), text);
}

void AddList(Json& object, std::string key, std::vector<Json> items) {
  if (!items.empty()) object.Add(std::move(key), Json::Array(std::move(items)));
}

std::vector<Json> OutputsAsJson(const Flow& flow) {
  const InputPlaces places = PlacesOfInputs(flow);
  std::vector<std::vector<Json>> links(flow.outputs.size());
  for (const ColumnLink& link : flow.columns) {
    const std::string& input = flow.inputs[link.input].name;
    Json& entry = links[link.output].emplace_back(
        Json::Object({{"to", link.to},
                      {"input", places.at(input) ? Json(input) : Json(link.input)},
                      {"from", link.from}}));
    if (link.protection != ColumnLink::Protection::kNone) {
      entry.Add("protection", kProtections[static_cast<size_t>(link.protection)]);
    }
    if (link.is_indirect) entry.Add("indirect", true);
  }
  std::vector<Json> outputs;
  for (size_t i = 0; i < flow.outputs.size(); ++i) {
    AddList(outputs.emplace_back(DatasetAsJson(flow.outputs[i])), "columns", std::move(links[i]));
  }
  return outputs;
}

}  // namespace

Status CheckLineageName(std::string_view name) {
  constexpr size_t kLongest = 1024;
  if (name.size() > kLongest) return Invalid("a name is at most {} bytes", kLongest);
  const auto is_control = [](unsigned char c) { return c < ' ' || c == 0x7f; };
  if (std::ranges::any_of(name, is_control)) return Invalid("a name holds no control character");
  if (!IsUtf8(name)) return Invalid("a name must be UTF-8");
  return {};
}

std::string_view DatasetKindName(Dataset::Kind kind) {
  return kDatasetKinds[static_cast<size_t>(kind)];
}

std::optional<Dataset::Kind> DatasetKindNamed(std::string_view name) {
  const auto* found = std::ranges::find(kDatasetKinds, name);
  if (found == kDatasetKinds.end()) return std::nullopt;
  return static_cast<Dataset::Kind>(found - kDatasetKinds.begin());
}

std::string_view FlowKindName(Flow::Kind kind) { return kFlowKinds[static_cast<size_t>(kind)]; }

Result<Dataset> ParseDataset(const Json& tree) { return ParseEnd(tree, "fields"); }

Json DatasetAsJson(const Dataset& dataset) {
  Json object = Json::Object({{std::string(DatasetKindName(dataset.kind)), dataset.name}});
  AddText(object, "platform", dataset.platform);
  AddText(object, "context", dataset.context);
  AddText(object, "location", dataset.location);
  if (!dataset.fields.empty()) object.Add("fields", StringList(dataset.fields));
  return object;
}

Status ParseColumnLinks(const Json& columns, Flow& flow) {
  if (columns.is_null()) return {};
  if (!columns.is_array()) return InvalidAt(columns, "'columns' must be a list");
  const InputPlaces places = PlacesOfInputs(flow);
  for (const Json& item : columns.items()) {
    WEIR_ASSIGN_OR_RETURN(const Section section,
                          Section::Of(item, {"to", "input", "from", "protection", "indirect"}));
    ColumnLink link{.output = flow.outputs.size() - 1};
    WEIR_ASSIGN_OR_RETURN(link.input, InputOfLink(item, places, flow.inputs.size()));
    WEIR_ASSIGN_OR_RETURN(link.from, RequiredName(section, "from"));
    WEIR_ASSIGN_OR_RETURN(link.to, RequiredName(section, "to"));
    WEIR_ASSIGN_OR_RETURN(const auto protection, section.Choice("protection", kProtections));
    link.protection = static_cast<ColumnLink::Protection>(protection.value_or(0));
    WEIR_ASSIGN_OR_RETURN(const auto is_indirect, section.Flag("indirect"));
    link.is_indirect = is_indirect.value_or(false);
    flow.columns.push_back(std::move(link));
  }
  return {};
}

Result<Flow> ParseFlow(const Json& tree) {
  WEIR_ASSIGN_OR_RETURN(const Section section,
                        Section::Of(tree, {"name", "kind", "type", "owner", "code", "inputs",
                                           "outputs", kImportedFrom}));
  Flow flow;
  WEIR_ASSIGN_OR_RETURN(flow.name, RequiredName(section, "name"));
  WEIR_ASSIGN_OR_RETURN(const auto kind, section.Choice("kind", kFlowKinds));
  flow.kind = kind ? static_cast<Flow::Kind>(*kind) : Flow::Kind::kApplication;
  WEIR_ASSIGN_OR_RETURN(flow.type, OptionalName(section, "type"));
  WEIR_ASSIGN_OR_RETURN(flow.owner, OptionalName(section, "owner"));
  WEIR_ASSIGN_OR_RETURN(flow.code, OptionalName(section, "code"));
  WEIR_ASSIGN_OR_RETURN(const auto inputs, section.List("inputs"));
  for (const Json& input : inputs) {
    WEIR_ASSIGN_OR_RETURN(flow.inputs.emplace_back(), ParseDataset(input));
  }
  WEIR_ASSIGN_OR_RETURN(const auto outputs, section.List("outputs"));
  for (const Json& output : outputs) {
    WEIR_ASSIGN_OR_RETURN(flow.outputs.emplace_back(), ParseEnd(output, "columns"));
    WEIR_RETURN_IF_ERROR(ParseColumnLinks(output["columns"], flow));
  }
  return flow;
}

Json FlowAsJson(const Flow& flow) {
  Json object = Json::Object({{"name", flow.name}, {"kind", FlowKindName(flow.kind)}});
  AddText(object, "type", flow.type);
  AddText(object, "owner", flow.owner);
  AddText(object, "code", flow.code);
  std::vector<Json> inputs;
  inputs.reserve(flow.inputs.size());
  for (const Dataset& input : flow.inputs) inputs.push_back(DatasetAsJson(input));
  AddList(object, "inputs", std::move(inputs));
  AddList(object, "outputs", OutputsAsJson(flow));
  return object;
}

}  // namespace weir::hub
