// A --contract argument: a file, or else the id of one in the store's contracts/. Either may end in
// "#object".
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "base/result.h"
#include "contract/contract.h"

namespace weir::hub {

struct ContractArgument {
  Contract contract;
  std::filesystem::path file;
  std::string object;  // empty if none was named
};

// An empty `store` is the enclosing one.
Result<ContractArgument> LoadContractArgument(std::string_view argument,
                                              const std::filesystem::path& store);

}  // namespace weir::hub
