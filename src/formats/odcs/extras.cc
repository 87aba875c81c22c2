#include "formats/odcs/extras.h"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "base/text.h"
#include "formats/common/reading.h"
#include "formats/common/table_fit.h"
#include "formats/odcs/declaration.h"
#include "formats/odcs/options.h"

namespace weir::odcs {
namespace {

// clang-format off
constexpr auto kModelKeys = std::to_array<std::string_view>({
    "name", "physicalName", "logicalType", "physicalType", "logicalTypeOptions", "description",
    "tags", "required", "unique", "primaryKey", "primaryKeyPosition", "properties", "items", "map"});
constexpr auto kKeptKeys = std::to_array<std::string_view>({
    "id", "businessName", "quality", "relationships", "authoritativeDefinitions",
    "customProperties", "dataGranularityDescription", "partitioned", "partitionKeyPosition",
    "classification", "encryptedName", "criticalDataElement", "examples", "transformSourceObjects",
    "transformLogic", "transformDescription"});
constexpr auto kKeysSince32 = std::to_array<std::string_view>({
    "enum", "deprecated", "synonyms", "semanticType", "context"});
constexpr auto kMetrics = std::to_array<std::string_view>({
    "nullValues", "missingValues", "invalidValues", "duplicateValues", "rowCount"});
// clang-format on

bool SaysNothing(std::string_view key, const Json& value) {
  if (key == "partitionKeyPosition") return value.AsInt() < 1;
  return value.AsBool() == false ||
         (value.text().empty() && value.items().empty() && value.members().empty());
}

// 3.0 has `rule` for `metric`, under other names, and validValues beside it.
Json InVersion31(const Json& rule) {
  std::string metric = rule[rule["metric"].is_null() ? "rule" : "metric"].text();
  if (metric == "duplicateCount") metric = "duplicateValues";
  if (metric == "validValues") metric = "invalidValues";
  if (!std::ranges::contains(kMetrics, metric)) return rule;
  Json result = MembersExcept(rule, {"rule", "validValues"});
  result.Set("metric", metric);
  if (const Json* values = rule.Find("validValues")) {
    Json arguments = MembersExcept(rule["arguments"], {});
    arguments.Set("validValues", *values);
    result.Set("arguments", std::move(arguments));
    const auto is_operator = [](const Json::Member& m) { return m.key.starts_with("must"); };
    if (std::ranges::none_of(rule.members(), is_operator)) result.Add("mustBe", 0);
  }
  return result;
}

// 3.2's `enum` becomes a quality rule. It also stays if it has labels or the like.
void ReadEnum(const Json& entries, Json& extras) {
  Json values = Json::Array();
  bool says_more = false;
  for (const Json& entry : entries.items()) {
    values.Push(entry.is_object() ? entry["value"] : entry);
    says_more |= entry.members().size() > 1;
  }
  AppendItem(extras, "quality", OnlyValues(std::move(values)));
  if (says_more) extras.Add("enum", entries);
}

// Nothing for an item that 3.1 cannot have.
std::optional<Json> WriteItem(std::string_view key, const Json& item, const std::string& path,
                              Losses& losses) {
  if (key == "quality" && HasAny(item, {"rule"})) {
    losses.NoPlace("constraint", path, "the quality rule " + item["rule"].text());
    return std::nullopt;
  }
  const std::string_view newer = key == "relationships" ? "id" : "vendor";
  if (key == "examples" || !HasAny(item, {newer})) return item;
  losses.NoPlace("attributes", path, Format("the {} of one of the {}", newer, key));
  return MembersExcept(item, {newer});
}

}  // namespace

Json ReadExtras(const Json& mapping, const std::string& path, std::vector<Finding>& warnings) {
  Json extras = Json::Object();
  for (const auto& [key, value] : mapping.members()) {
    if (std::ranges::contains(kModelKeys, key) || key == "enum") continue;
    if (!std::ranges::contains(kKeptKeys, key) && !std::ranges::contains(kKeysSince32, key)) {
      const std::string hint = DidYouMean(key, kModelKeys);
      warnings.push_back(
          {"unknown_key", path,
           Format("{}ODCS has no key '{}', so the contract cannot be enforced{}", Place(value, ""),
                  key, hint.empty() ? DidYouMean(key, kKeptKeys) : hint)});
    } else if (key == "quality" && !value.items().empty()) {
      Json rules = Json::Array();
      for (const Json& rule : value.items()) rules.Push(InVersion31(rule));
      extras.Add(key, std::move(rules));
      continue;
    }
    const bool passes_for_ours = key == kLogicalNameKey || key.starts_with(kContractPrefix);
    if (!SaysNothing(key, value)) extras.Add(passes_for_ours ? "unknown." + key : key, value);
  }
  if (mapping["enum"].is_array()) ReadEnum(mapping["enum"], extras);
  return extras;
}

void WriteExtras(const Json& attributes, const std::string& path, Losses& losses, Json& mapping) {
  Json lost = Json::Object();
  for (const auto& [key, value] : attributes.members()) {
    if (key == kLogicalNameKey || key == kOptionsKey || key.starts_with(kContractPrefix)) continue;
    if (key == kOriginalNameKey) {
      AppendItem(mapping, "customProperties", CustomProperty("originalName", value));
    } else if (!std::ranges::contains(kKeptKeys, key) && !std::ranges::contains(kModelKeys, key)) {
      lost.Add(key, value);
    } else if (value.is_array()) {
      Json list = mapping[key].is_array() ? mapping[key] : Json::Array();
      for (const Json& item : value.items()) {
        if (auto written = WriteItem(key, item, path, losses)) list.Push(*std::move(written));
      }
      if (!list.items().empty()) mapping.Set(key, std::move(list));
    } else {
      mapping.Set(key, value);
    }
  }
  losses.Attributes(path, lost);
}

void RemoveItem(Json& mapping, std::string_view key, const Json& item) {
  std::vector<Json> items = mapping[key].items();
  const auto found = std::ranges::find(items, item);
  if (found == items.end()) return;
  items.erase(found);
  if (items.empty()) {
    mapping = MembersExcept(mapping, {key});
  } else {
    mapping.Set(key, Json::Array(std::move(items)));
  }
}

void AppendItem(Json& mapping, std::string_view key, Json item) {
  std::vector<Json> items = mapping[key].items();
  items.push_back(std::move(item));
  mapping.Set(key, Json::Array(std::move(items)));
}

Json OnlyValues(Json values) {
  return Json::Object({{"metric", "invalidValues"},
                       {"arguments", Json::Object({{"validValues", std::move(values)}})},
                       {"mustBe", 0}});
}

std::optional<std::vector<std::string>> ValidStrings(const Json& quality) {
  for (const Json& rule : quality.items()) {
    const Json& values = rule["arguments"]["validValues"];
    const std::string severity = ToLower(rule["severity"].text());
    const Json* action = FindCustom(rule, "onFail");
    const bool only_warns =
        action != nullptr ? *action == "warn" : severity == "info" || severity == "warning";
    const auto is_symbol = [](const Json& value) { return value.is_string() || value.is_null(); };
    if (rule["metric"] != "invalidValues" || rule["mustBe"].AsInt() != 0 || only_warns ||
        !values.is_array() || !std::ranges::all_of(values.items(), is_symbol)) {
      continue;
    }
    std::vector<std::string> symbols;
    std::set<std::string_view> seen;
    for (const Json& value : values.items()) {
      if (value.is_string() && seen.insert(value.text()).second) symbols.push_back(value.text());
    }
    return symbols;
  }
  return std::nullopt;
}

}  // namespace weir::odcs
