#include "hub/validate.h"

#include "data/module/module.h"
#include "hub/contract_argument.h"

namespace weir::hub {
namespace {

namespace fs = std::filesystem;

bool IsSamePlace(const fs::path& a, const fs::path& b) {
  std::error_code ignored;
  const auto resolved = [&](const fs::path& path) {
    return weakly_canonical(absolute(path, ignored), ignored);
  };
  return equivalent(a, b, ignored) || (!resolved(a).empty() && resolved(a) == resolved(b));
}

Status CheckTargets(const data::Validation& request, const fs::path& contract) {
  std::vector<fs::path> taken = {request.data, contract};
  for (const auto& [table, file] : request.parents) taken.push_back(file);
  for (const fs::path& target : {request.output, request.rejects}) {
    if (target.empty()) continue;
    for (const fs::path& other : taken) {
      if (!IsSamePlace(target, other)) continue;
      return Invalid("{}: writing it would overwrite {}; choose another name", target.string(),
                     other.string());
    }
    taken.push_back(target);
  }
  return {};
}

}  // namespace

Result<data::Report> ValidateFile(std::string_view contract, const fs::path& store,
                                  const data::Validation& request) {
  WEIR_ASSIGN_OR_RETURN(const ContractArgument given, LoadContractArgument(contract, store));
  WEIR_RETURN_IF_ERROR(CheckTargets(request, given.file));
  WEIR_ASSIGN_OR_RETURN(const data::Module* module, data::LoadModule());
  return module->validate(given.contract, given.object, given.file.string(), request);
}

}  // namespace weir::hub
