// What a table is to become, judged three ways. It connects nowhere.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "hub/sync/claims.h"
#include "hub/sync/options.h"

namespace weir::hub::sync {

struct Intent {
  enum class Kind {
    kKeep,  // the table stays as it is, or stays absent, and Git's side is settled by that
    kCreate,
    kAlter,
    kDrop,
    kConflict,
  };

  Kind kind = Kind::kKeep;
  Schema live;              // these two are from AsColumns
  Schema wanted;            // its root's doc is a new table's comment
  bool is_iceberg = false;  // the table is, or is to be
  std::string detail;
  std::vector<std::string> warnings;
};

// `live` is null if the source has no such table.
Result<Intent> Decide(const store::Store& store, const Claim& claim,
                      const connectors::SourceObject* live, std::optional<Side> prefer);

}  // namespace weir::hub::sync
