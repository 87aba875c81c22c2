// Git's part of a sync: taking the source's changes, and moving the last synced state.
#pragma once

#include <map>
#include <string>

#include "hub/discovery/record.h"
#include "hub/sync/claims.h"

namespace weir::hub::sync {

struct Settlement {
  Survey pulled;   // recorded as an import would
  Survey settled;  // tables whose claims are settled: recorded over whatever was proposed
  std::map<std::string, Claim> claims;  // of those
};

// It may be run again, on a later state of the store.
Result<Discovery> RecordSettlement(store::Writer& writer, const Settlement& settlement);

}  // namespace weir::hub::sync
