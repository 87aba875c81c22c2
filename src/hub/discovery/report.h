// What a scan of a source came to.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "hub/register_version.h"

namespace weir::hub {

struct Discovered {
  enum class Outcome {
    kAdded,     // a new subject
    kChanged,   // a new version
    kUpdated,   // only what is said about it: tags, description, lineage
    kDropped,   // no longer in the source; its versions stay
    kAhead,     // the store has a version that the source has not got yet
    kConflict,  // both have changed, or the subject is another source's
    kFailed,    // it cannot be read
    kUnchanged,
  };

  std::string subject;  // as `weir list` shows it
  Outcome outcome = Outcome::kUnchanged;
  int version = 0;  // that stands for the source's schema now; 0 if there is none
  // From the store's latest version to the source's schema, without the fields that agree.
  std::vector<FieldDiff> differences;
  std::vector<Violation> violations;
  std::string detail;
  std::string name;  // without the context
  std::string mark;
};

struct Discovery {
  std::string source;
  std::string origin;
  std::string context;              // empty for a registry, which may have several
  std::vector<Discovered> objects;  // by subject
  std::vector<std::string> warnings;
  std::optional<std::string> commit;
  bool is_refused = false;  // a registry is taken whole or not at all

  size_t Count(Discovered::Outcome outcome) const;
  // Whether all that was wanted is recorded.
  bool is_whole() const;
  // "2 added, 1 changed (1 breaking), 40 unchanged".
  std::string Summary() const;
  // Empty if nothing was staged.
  std::string CommitMessage() const;
};

// "added".
std::string_view OutcomeName(Discovered::Outcome outcome);

// "email added, id type changed (int32 to int64)", cut short if it is long.
std::string DifferencesInWords(const std::vector<FieldDiff>& differences);

// As docs/discovery.md describes it. What is unchanged is only counted.
Json DiscoveryAsJson(const Discovery& discovery);

}  // namespace weir::hub
