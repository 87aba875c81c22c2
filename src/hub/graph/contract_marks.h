// What the store's contracts say of tables' columns.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "store/store.h"

namespace weir::hub {

struct ColumnMark {
  bool is_protected = false;
  std::string classification;
};

// By table and then by path, both in lower case.
using ContractMarks = std::map<std::string, std::map<std::string, ColumnMark>>;

// A contract that cannot be read adds to `warnings`.
Result<ContractMarks> ReadContractMarks(const store::Store& store,
                                        std::vector<std::string>& warnings);

}  // namespace weir::hub
