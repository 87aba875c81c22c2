// What a contract makes of a file. It holds names and counts, never a value.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/finding.h"
#include "base/json.h"
#include "contract/plan.h"
#include "data/validate/counts.h"

namespace weir::data {

struct RuleResult {
  std::string rule;
  std::string column;
  Action action = Action::kReject;
  bool was_run = true;
  bool holds = true;
  int64_t failed = 0;               // for a threshold that does not hold, what was measured
  std::optional<int64_t> measured;  // for a threshold
  std::string threshold;
};

// A column that the contract does not protect, and whose values look like personal data.
struct PiiColumn {
  std::string column;
  std::string kind;
  int64_t matched = 0;
  int64_t sampled = 0;  // values that are neither NULL nor blank
};

struct Report {
  std::string contract;
  std::string version;
  std::string object;
  int64_t rows = 0;
  int64_t failed = 0;
  int64_t held = 0;
  std::string rejection;  // why nothing may be written; empty if something may
  std::vector<RuleResult> rules;
  std::vector<Finding> mismatches;  // with any, no row was read
  std::vector<PiiColumn> pii;
  std::vector<std::string> warnings;

  bool has_findings() const { return held > 0 || !rejection.empty(); }
};

Report MismatchReport(const Plan& plan);

// `columns` are the source's, and `skipped` the indexes of the rules that were not run.
Report Conclude(const Plan& plan, const Counts& counts, std::span<const std::string> columns,
                std::span<const size_t> skipped);

// The keys are an interface.
Json ReportAsJson(const Report& report);

}  // namespace weir::data
