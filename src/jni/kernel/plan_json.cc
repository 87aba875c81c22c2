#include "jni/kernel/plan_json.h"

#include <array>
#include <utility>

namespace weir::jni {
namespace {

constexpr std::array kSteps = {"field", "element", "key", "value"};
constexpr std::array kEncodings = {"integer", "real",    "decimal", "bytes",
                                   "size",    "repeats", "presence"};
constexpr std::array kKinds = {"row",      "tally",      "unique",    "duplicates",
                               "rowCount", "foreignKey", "predicate", "query"};

Json Encode(const std::string& text) { return text; }
Json Encode(const Step& step);
Json Encode(const Finding& mismatch);
Json Encode(const PlannedColumn& column);
Json Encode(const PlannedRule& rule);

template <typename T>
Json Encode(const std::vector<T>& items) {
  Json array = Json::Array();
  for (const T& item : items) array.Push(Encode(item));
  return array;
}

Json Encode(const Step& step) {
  if (step.kind == Step::Kind::kField) return Json::Object({{"field", step.field}});
  return kSteps[std::to_underlying(step.kind)];
}

Json Encode(const Finding& mismatch) {
  return Json::Object(
      {{"rule", mismatch.rule}, {"column", mismatch.path}, {"detail", mismatch.detail}});
}

Json Encode(const PlannedColumn& column) {
  Json protect;
  if (const auto& protection = column.protection) {
    protect = Json::Object({{"method", MethodName(protection->method)}, {"key", protection->key}});
  }
  return Json::Object({{"name", column.name},
                       {"path", Encode(column.path)},
                       {"encoding", kEncodings[std::to_underlying(column.encoding)]},
                       {"protect", protect}});
}

Json Encode(const PlannedRule& rule) {
  Json json = Json::Object({{"name", rule.name},
                            {"column", rule.column},
                            {"action", kActionNames[std::to_underlying(rule.action)]},
                            {"kind", kKinds[std::to_underlying(rule.kind)]}});
  if (rule.kind == RuleKind::kRow || rule.kind == RuleKind::kTally) {
    json.Add("input", rule.input);
    json.Add("rejectsNull", RejectsNull(rule.test));
  }
  if (!rule.paths.empty()) json.Add("paths", Encode(rule.paths));
  if (rule.kind == RuleKind::kForeignKey) {
    json.Add("table", rule.parent);
    json.Add("to", Encode(rule.parent_columns));
  }
  if (!rule.sql.empty()) json.Add("sql", rule.sql);
  if (!rule.threshold.empty()) json.Add("threshold", rule.threshold.ToText());
  return json;
}

}  // namespace

Json PlanToJson(const Plan& plan) {
  return Json::Object({{"id", plan.id},
                       {"version", plan.version},
                       {"object", plan.object},
                       {"onFail", kActionNames[std::to_underlying(plan.on_fail)]},
                       {"mismatches", Encode(plan.mismatches)},
                       {"absent", Encode(plan.absent)},
                       {"keys", Encode(plan.Keys())},
                       {"needsSealKey", plan.NeedsSealKey()},
                       {"columns", Encode(plan.columns)},
                       {"rules", Encode(plan.rules)}});
}

}  // namespace weir::jni
