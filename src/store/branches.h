#pragma once

#include <map>
#include <string>

#include "store/store.h"

namespace weir::store {

// The last commit of each branch that has commits which `base` lacks, by the branch's name. One
// that only the remote `origin` has counts too, as of the last fetch.
Result<std::map<std::string, std::string>> UnmergedBranches(const Store& base);

}  // namespace weir::store
