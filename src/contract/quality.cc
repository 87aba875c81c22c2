#include "contract/quality.h"

#include <algorithm>

#include "base/text.h"
#include "contract/custom_properties.h"
#include "contract/fields.h"

namespace weir {
namespace {

using namespace std::string_view_literals;

constexpr auto kRuleKeys = std::to_array<std::string_view>(
    {"type", "id", "name", "description", "dimension", "method", "severity", "businessImpact",
     "unit", "scheduler", "schedule", "tags", "customProperties", "authoritativeDefinitions"});
// `rule` and `validValues` are how 3.0 spells `metric` and its argument.
constexpr std::array kLibraryKeys = {"metric"sv, "arguments"sv, "rule"sv, "validValues"sv};
constexpr std::array kSqlKeys = {"query"sv};
constexpr std::array kCustomKeys = {"engine"sv, "implementation"sv};
constexpr std::array kTypes = {"library"sv, "text"sv, "sql"sv, "custom"sv};
constexpr std::array kMetrics = {"nullValues"sv, "missingValues"sv, "invalidValues"sv,
                                 "duplicateValues"sv, "rowCount"sv};

Result<std::vector<Json>> ReadLiterals(const Json& mapping, std::string_view key) {
  WEIR_ASSIGN_OR_RETURN(const auto items, fields::List(mapping, key));
  std::vector<Json> literals;
  for (const Json& item : items) {
    if (item.is_array() || item.is_object()) {
      return InvalidAt(item, "{} cannot hold {}", key, item.KindName());
    }
    if (!item.is_null()) literals.push_back(item);
  }
  return literals;
}

// One reference, or a list of them.
Result<std::vector<std::string>> ReadReferences(const Json& mapping, std::string_view key,
                                                std::string_view what) {
  const Json& value = mapping[key];
  std::vector<std::string> references;
  for (const Json& item : value.is_array() ? std::span(value.items()) : std::span(&value, 1)) {
    references.push_back(item.text());
  }
  if (references.empty() || std::ranges::contains(references, "")) {
    return InvalidAt(mapping, "{} needs '{}': a property, or a list of them", what, key);
  }
  return references;
}

Result<IsValid> ReadValidity(const Json& entry) {
  const Json& holder = entry["validValues"].is_null() ? entry["arguments"] : entry;
  IsValid valid;
  if (!holder["validValues"].is_null()) {
    WEIR_ASSIGN_OR_RETURN(valid.values, ReadLiterals(holder, "validValues"));
  }
  if (!entry["arguments"]["pattern"].is_null()) {
    WEIR_ASSIGN_OR_RETURN(valid.pattern, fields::Text(entry["arguments"], "pattern"));
  }
  if (!valid.values && !valid.pattern) {
    return InvalidAt(entry, "invalidValues needs the argument validValues or pattern");
  }
  return valid;
}

Status CheckArguments(const Json& entry, std::string_view metric, bool is_object) {
  if (metric != "invalidValues" && entry.Find("validValues") != nullptr) {
    return InvalidAt(entry, "{} takes no validValues", metric);
  }
  if (entry["arguments"].is_null()) return {};
  std::vector<std::string_view> keys;
  if (metric == "missingValues") keys.emplace_back("missingValues");
  if (metric == "invalidValues") keys.emplace_back("validValues");
  if (metric == "invalidValues") keys.emplace_back("pattern");
  if (metric == "duplicateValues" && is_object) keys.emplace_back("properties");
  return fields::AllowOnly(entry["arguments"], Format("the arguments of {}", metric), {keys});
}

Status ReadMetric(const Json& entry, std::string_view metric, bool is_object, Rule& rule) {
  WEIR_RETURN_IF_ERROR(CheckArguments(entry, metric, is_object));
  const Json& arguments = entry["arguments"];
  if (metric == "duplicateValues") {
    rule.kind = rule.threshold.ForbidsAny() ? RuleKind::kUnique : RuleKind::kDuplicates;
    if (is_object && arguments.is_null()) {
      rule.obstacle = "on an object it needs arguments.properties";
    } else if (is_object) {
      WEIR_ASSIGN_OR_RETURN(rule.properties, ReadReferences(arguments, "properties", metric));
    }
    return {};
  }
  if (is_object != (metric == "rowCount")) {
    return InvalidAt(entry, "{} belongs on {}", metric, is_object ? "a property" : "an object");
  }
  rule.kind = rule.threshold.ForbidsAny() ? RuleKind::kRow : RuleKind::kTally;
  if (metric == "rowCount") {
    rule.kind = RuleKind::kRowCount;
  } else if (metric == "invalidValues") {
    WEIR_ASSIGN_OR_RETURN(rule.test, ReadValidity(entry));
  } else if (metric == "missingValues") {
    NotMissing& test = rule.test.emplace<NotMissing>(std::vector<Json>{""});
    if (!arguments["missingValues"].is_null()) {
      WEIR_ASSIGN_OR_RETURN(test.values, ReadLiterals(arguments, "missingValues"));
    }
  }
  return {};
}

Result<Threshold> ReadThreshold(const Json& entry, bool percent) {
  WEIR_ASSIGN_OR_RETURN(Threshold threshold, Threshold::Read(entry, percent));
  if (!threshold.empty()) return threshold;
  // 3.0's list of valid values stands alone.
  if (entry["validValues"].is_array()) return Threshold::Read(Json::Object({{"mustBe", 0}}), false);
  return InvalidAt(entry, "the rule needs an operator, such as 'mustBe: 0'");
}

Result<bool> IsInPercent(const Json& entry, std::string_view metric) {
  const Json& unit = entry["unit"];
  if (unit.is_null()) return false;
  constexpr std::array kUnits = {"rows"sv, "percent"sv};
  const size_t allowed = metric == "rowCount" ? 1 : 2;
  WEIR_ASSIGN_OR_RETURN(const size_t index,
                        fields::Choice(unit, "unit", std::span(kUnits).first(allowed)));
  return index == 1;
}

Status ReadLibraryRule(const Json& entry, bool is_object, Rule& rule) {
  WEIR_RETURN_IF_ERROR(
      fields::AllowOnly(entry, "a library rule", {kRuleKeys, kLibraryKeys, Threshold::kOperators}));
  std::string metric = entry["rule"].text();
  if (metric == "duplicateCount") metric = "duplicateValues";
  if (metric == "validValues") metric = "invalidValues";
  if (!entry["metric"].is_null()) {
    WEIR_RETURN_IF_ERROR(fields::Choice(entry["metric"], "metric", kMetrics));
    metric = entry["metric"].text();
  }
  if (metric.empty()) return InvalidAt(entry, "the rule needs 'metric'; for prose, 'type: text'");
  rule.name = metric;
  if (!std::ranges::contains(kMetrics, metric)) {  // 3.0 allows any word
    rule.obstacle = "Weir has no such metric" + DidYouMean(metric, kMetrics);
    return {};
  }
  WEIR_ASSIGN_OR_RETURN(const bool percent, IsInPercent(entry, metric));
  WEIR_ASSIGN_OR_RETURN(rule.threshold, ReadThreshold(entry, percent));
  return ReadMetric(entry, metric, is_object, rule);
}

Status ReadSqlRule(const Json& entry, Rule& rule) {
  WEIR_RETURN_IF_ERROR(
      fields::AllowOnly(entry, "an SQL rule", {kRuleKeys, kSqlKeys, Threshold::kOperators}));
  rule.kind = RuleKind::kQuery;
  WEIR_ASSIGN_OR_RETURN(rule.sql, fields::RequiredText(entry, "query", "an SQL rule"));
  // A query answers in its own unit.
  WEIR_ASSIGN_OR_RETURN(rule.threshold, ReadThreshold(entry, /*percent=*/false));
  return {};
}

Status ReadCustomRule(const Json& entry, Rule& rule) {
  WEIR_RETURN_IF_ERROR(fields::AllowOnly(entry, "a custom rule", {kRuleKeys, kCustomKeys}));
  rule.kind = RuleKind::kPredicate;
  WEIR_ASSIGN_OR_RETURN(const auto engine, fields::RequiredText(entry, "engine", "a custom rule"));
  if (EqualsIgnoringCase(engine, "weir")) {
    WEIR_ASSIGN_OR_RETURN(rule.sql, fields::RequiredText(entry, "implementation", "a custom rule"));
  } else {
    rule.obstacle = Format("it is for the engine '{}', not 'weir'", engine);
  }
  return {};
}

Result<std::string_view> ReadType(const Json& entry) {
  if (entry["type"].is_null()) {
    return entry.Find("query") ? "sql" : (entry.Find("engine") ? "custom" : "library");
  }
  WEIR_ASSIGN_OR_RETURN(const size_t index, fields::Choice(entry["type"], "type", kTypes));
  return kTypes[index];
}

// What a rule says of itself overrides the defaults in `rule`.
Status ReadNameAndAction(const Json& entry, Rule& rule) {
  for (const std::string_view key : {"name", "id"}) {
    WEIR_ASSIGN_OR_RETURN(std::string name, fields::Text(entry, key));
    if (!name.empty()) rule.name = std::move(name);
  }
  const std::string severity = ToLower(entry["severity"].text());
  if (severity == "info" || severity == "warning") rule.action = Action::kWarn;
  WEIR_ASSIGN_OR_RETURN(const CustomProperties custom, ReadCustomProperties(entry, Holder::kRule));
  rule.action = custom.on_fail.value_or(rule.action);
  return {};
}

}  // namespace

Status ReadQuality(const Json& mapping, bool is_object, Property& owner) {
  WEIR_ASSIGN_OR_RETURN(const auto entries, fields::List(mapping, "quality"));
  for (const Json& entry : entries) {
    WEIR_ASSIGN_OR_RETURN(const std::string_view type, ReadType(entry));
    Rule rule{.name = std::string(type), .line = entry.line(), .action = owner.on_fail};
    if (type == "text") WEIR_RETURN_IF_ERROR(fields::AllowOnly(entry, "a text rule", {kRuleKeys}));
    if (type == "library") WEIR_RETURN_IF_ERROR(ReadLibraryRule(entry, is_object, rule));
    if (type == "sql") WEIR_RETURN_IF_ERROR(ReadSqlRule(entry, rule));
    if (type == "custom") WEIR_RETURN_IF_ERROR(ReadCustomRule(entry, rule));
    WEIR_RETURN_IF_ERROR(ReadNameAndAction(entry, rule));
    if (type != "text") owner.rules.push_back(std::move(rule));
  }
  return {};
}

Status ReadRelationships(const Json& mapping, bool is_object, Property& owner) {
  constexpr std::array kKeys = {"type"sv, "from"sv, "to"sv, "id"sv, "customProperties"sv};
  constexpr std::array kKinds = {"foreignKey"sv};
  WEIR_ASSIGN_OR_RETURN(const auto entries, fields::List(mapping, "relationships"));
  for (const Json& entry : entries) {
    WEIR_RETURN_IF_ERROR(fields::AllowOnly(entry, "a relationship", {kKeys}));
    if (entry.Find("type")) WEIR_RETURN_IF_ERROR(fields::Choice(entry["type"], "type", kKinds));
    Rule rule{"foreignKey", entry.line(), owner.on_fail, RuleKind::kForeignKey};
    WEIR_ASSIGN_OR_RETURN(rule.targets, ReadReferences(entry, "to", "a relationship"));
    if (is_object) {
      WEIR_ASSIGN_OR_RETURN(rule.properties, ReadReferences(entry, "from", "a relationship"));
    } else if (entry.Find("from")) {
      return InvalidAt(entry, "a property's relationship takes no 'from'");
    }
    if (rule.targets.size() != std::max<size_t>(rule.properties.size(), 1)) {
      return InvalidAt(entry, "a relationship needs as many properties in 'to' as it is from");
    }
    WEIR_RETURN_IF_ERROR(ReadNameAndAction(entry, rule));
    owner.rules.push_back(std::move(rule));
  }
  return {};
}

}  // namespace weir
