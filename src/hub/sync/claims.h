// Git's side of a sync: for each table, the subjects that have a say in it.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "hub/discovery/selection.h"
#include "hub/discovery/survey.h"

namespace weir::hub::sync {

// Of a table's subject.json: for each subject that is deployed to the table, the version of it
// that was last synced.
inline constexpr std::string_view kSyncedFromKey = "syncedFrom";

// A subject whose `deploymentTargets.unityTables` names the table.
struct Link {
  store::Version latest;
  int synced = 0;  // none, if it has never been

  std::string Key() const;  // in kSyncedFromKey
  bool is_pending() const { return synced != latest.number; }
};

struct Claim {
  std::optional<store::Version> own;  // the latest of the table's own subject
  int base = 0;                       // the version of it that was last synced, if any
  std::vector<Link> links;

  // Whether someone has added a version that the source has not been seen to have.
  bool has_proposal() const;
  // Whether every version of its own subject is deleted.
  bool is_deleted() const;
};

// By table, and only those where Git has changed something since the last sync.
Result<std::map<std::string, Claim>> PendingClaims(const store::Store& store, const Survey& survey,
                                                   const Selection& selection);

}  // namespace weir::hub::sync
