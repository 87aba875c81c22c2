#include "hub/open_state.h"

#include <cstdlib>

namespace weir::hub {

std::filesystem::path StateFile(const store::Store& store) {
  const char* chosen = std::getenv("WEIR_STATE");
  if (chosen != nullptr && *chosen != '\0') return chosen;
  return store.private_folder() / "weir-state.sqlite";
}

Result<std::unique_ptr<state::Database>> OpenState(const store::Store& store) {
  return state::Database::Open(StateFile(store));
}

Result<std::unique_ptr<state::Database>> OpenStateIfAny(const store::Store& store) {
  std::error_code ignored;
  return exists(StateFile(store), ignored) ? OpenState(store) : state::Database::Open(":memory:");
}

}  // namespace weir::hub
