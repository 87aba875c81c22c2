// `weir check --fix`: adds the change's own versions to its base once more, in order, so that each
// gets the number, id and metadata that `weir add` would give it there. A sound one stays as it is.
#pragma once

#include <string>
#include <vector>

#include "store/change.h"

namespace weir::hub::gate {

struct Mend {
  store::Edits edits;              // to the head; at a conflict, to the merge
  std::vector<std::string> notes;  // empty if there is nothing to mend
};

// Fails if one of its versions cannot be read, since what refers to that could not be told.
Result<Mend> MendChange(const store::Change& change);

}  // namespace weir::hub::gate
