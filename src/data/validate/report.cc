#include "data/validate/report.h"

#include <algorithm>

#include "data/validate/judge.h"

namespace weir::data {
namespace {

Report Heading(const Plan& plan) {
  return {.contract = plan.id, .version = plan.version, .object = plan.object};
}

RuleResult ResultOf(const PlannedRule& rule, int64_t count, int64_t rows) {
  RuleResult result{rule.name, rule.column, rule.action, true, count == 0, count};
  if (rule.kind == RuleKind::kTally || rule.kind == RuleKind::kDuplicates ||
      rule.kind == RuleKind::kRowCount) {
    result.measured = rule.kind == RuleKind::kRowCount ? rows : count;
    result.threshold = rule.threshold.ToText();
    result.holds = rule.threshold.Holds(Number(*result.measured), rows);
    result.failed = result.holds ? 0 : *result.measured;
  }
  return result;
}

std::string Rejection(const Plan& plan, const Report& report) {
  for (const RuleResult& rule : report.rules) {
    if (!rule.holds && rule.action == Action::kReject) return "a rule that rejects has failed";
  }
  // A rule that was made a warning does not count, unless warnings are all that the contract gives.
  const int64_t failed = plan.on_fail == Action::kWarn ? report.failed : report.held;
  if (failed == 0 || plan.max_failed.Holds(Number(failed), report.rows)) return "";
  return "more rows have failed than maxFailedPercent allows";
}

Json RuleAsJson(const RuleResult& rule) {
  Json entry = Json::Object({
      {"rule", rule.rule},
      {"column", TextOrNull(rule.column)},
      {"failed", rule.failed},
      {"action", kActionNames[std::to_underlying(rule.action)]},
      {"status", !rule.was_run ? "not_run" : (rule.holds ? "passed" : "failed")},
  });
  if (rule.measured) {
    entry.Add("measured", *rule.measured);
    entry.Add("threshold", rule.threshold);
  }
  return entry;
}

}  // namespace

Report MismatchReport(const Plan& plan) {
  Report report = Heading(plan);
  report.mismatches = plan.mismatches;
  report.rejection = "the columns do not match the contract";
  return report;
}

Report Conclude(const Plan& plan, const Counts& counts, std::span<const std::string> columns,
                std::span<const size_t> skipped) {
  Report report = Heading(plan);
  report.rows = counts.rows;
  report.failed = counts.failed;
  report.held = counts.held;
  for (size_t i = 0; i < plan.rules.size(); ++i) {
    report.rules.push_back(ResultOf(plan.rules[i], counts.by_rule[i], counts.rows));
    report.rules.back().was_run = !std::ranges::contains(skipped, i);
  }
  for (size_t i = 0; i < columns.size(); ++i) {
    const int64_t unfit = counts.by_rule[plan.rules.size() + i];
    if (unfit == 0) continue;
    report.rules.push_back({std::string(kTypeRule), columns[i], plan.on_fail, true, false, unfit});
  }
  report.rejection = Rejection(plan, report);
  return report;
}

Json ReportAsJson(const Report& report) {
  Json rules = Json::Array();
  for (const RuleResult& rule : report.rules) rules.Push(RuleAsJson(rule));
  Json mismatches = Json::Array();
  for (const Finding& found : report.mismatches) {
    mismatches.Push(
        Json::Object({{"rule", found.rule}, {"column", found.path}, {"detail", found.detail}}));
  }
  Json pii = Json::Array();
  for (const auto& [column, kind, matched, sampled] : report.pii) {
    pii.Push(Json::Object(
        {{"column", column}, {"kind", kind}, {"matched", matched}, {"sampled", sampled}}));
  }
  return Json::Object({
      {"contract", report.contract},
      {"contract_version", report.version},
      {"object", report.object},
      {"rows", report.rows},
      {"passed", report.rows - report.failed},
      {"failed", report.failed},
      {"held", report.held},
      {"rejected", !report.rejection.empty()},
      {"rules", rules},
      {"mismatches", mismatches},
      {"pii", pii},
  });
}

}  // namespace weir::data
