#include "hub/find_id.h"

namespace weir::hub {

Result<store::Version> FindVersionById(const std::filesystem::path& store, int id) {
  WEIR_ASSIGN_OR_RETURN(const store::Store opened, store::Store::Open(store));
  WEIR_ASSIGN_OR_RETURN(const store::IdRecord record, opened.FindId(id));
  return opened.Resolve(record.holder);
}

}  // namespace weir::hub
