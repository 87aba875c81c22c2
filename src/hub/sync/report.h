// What a sync came to, or in a dry run would.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "hub/discovery/report.h"

namespace weir::hub::sync {

struct Synced {
  enum class Outcome {
    kPulled,  // Git has taken the source's change
    kCreated,
    kAltered,
    kDropped,
    kMatched,  // the table stays as it is, and Git notes that its side is settled
    kSkipped,  // it would flow the other way
    // These wait for someone.
    kHeld,    // it would drop something
    kManual,  // the service cannot be made to do it
    kConflict,
    kFailed,
  };

  std::string table;
  Outcome outcome = Outcome::kFailed;
  int version = 0;  // that stands for the table now, if one was recorded
  std::string detail;
  std::vector<std::string> statements;
};

struct Report {
  std::string source;
  bool dry_run = false;
  std::vector<Synced> tables;  // by name, without those that are unchanged
  size_t unchanged = 0;
  std::vector<std::string> warnings;
  std::optional<std::string> commit;
  std::string branch;  // if the commit is a proposal

  // Whether nothing waits for someone.
  bool is_settled() const;
  // "1 pulled, 2 altered, 40 unchanged".
  std::string Summary() const;
  // Adds what was recorded in Git; or, unless `is_done`, what a pull would have.
  void AddPulled(const Discovery& recorded, bool is_done);
};

std::string_view OutcomeName(Synced::Outcome outcome);

// As docs/sync.md describes it.
Json ReportAsJson(const Report& report);

}  // namespace weir::hub::sync
