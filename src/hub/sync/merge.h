// What Git has changed since the last sync, laid over the table as it is now.
#pragma once

#include <string>
#include <vector>

#include "schema/schema.h"

namespace weir::hub::sync {

struct MergeOptions {
  enum class Winner {
    kSource,     // where both have changed one thing
    kGit,        // the same
    kGitWholly,  // also where only the source has changed
  };

  Winner winner = Winner::kSource;
  bool git_shares_ids = false;   // with the base
  bool live_shares_ids = false;  // the same
  // Git's side is another subject, which the table only follows: it decides neither the order of
  // the columns nor that rows which exist must have a value.
  bool is_link = false;
};

struct Merged {
  Schema schema;  // its fields keep the live table's ids and metadata
  // Each names a field and what has become of it.
  std::vector<std::string> conflicts;
  std::vector<std::string> source_changes;  // that Git has not made too
  std::vector<std::string> not_applied;
};

// All three are from AsColumns. `base` is null if there has been no sync.
Merged MergeColumns(const Schema* base, const Schema& git, const Schema& live,
                    const MergeOptions& options);

// A table without columns.
Schema NoColumns();

}  // namespace weir::hub::sync
