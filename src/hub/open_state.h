#pragma once

#include <memory>

#include "state/database.h"
#include "store/store.h"

namespace weir::hub {

// The file that $WEIR_STATE names, or else weir-state.sqlite in the store's Git folder. The server
// and the commands on its machine share it.
std::filesystem::path StateFile(const store::Store& store);

Result<std::unique_ptr<state::Database>> OpenState(const store::Store& store);

// For what only reads: if there is no such file, an empty state in memory.
Result<std::unique_ptr<state::Database>> OpenStateIfAny(const store::Store& store);

}  // namespace weir::hub
