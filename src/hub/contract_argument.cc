#include "hub/contract_argument.h"

#include "io/file.h"
#include "store/store.h"

namespace weir::hub {
namespace {

namespace fs = std::filesystem;

bool IsFileOrPipe(const fs::path& path) {
  std::error_code ignored;
  return exists(path, ignored) && !is_directory(path, ignored);
}

// Spark reads a store's contracts from the folder, not from Git, and so does this.
Result<fs::path> FindContract(std::string_view name, const fs::path& store) {
  if (IsFileOrPipe(name)) return name;
  const Result<store::Store> opened = store::Store::Open(store);
  if (!opened && (!store.empty() || opened.error().kind != ErrorKind::kNotFound)) {
    return std::unexpected(opened.error());
  }
  if (!opened) {
    return Fail(ErrorKind::kNotFound, "{}: no such file, and no store here to hold that id", name);
  }
  fs::path file = opened->root() / "contracts" / Format("{}.odcs.yaml", name);
  if (!name.contains('/') && IsFileOrPipe(file)) return file;
  return Fail(ErrorKind::kNotFound, "{}: no such file, and no contract of that id in {}", name,
              (opened->root() / "contracts").string());
}

}  // namespace

Result<ContractArgument> LoadContractArgument(std::string_view argument, const fs::path& store) {
  const size_t hash = IsFileOrPipe(argument) ? argument.npos : argument.rfind('#');
  const std::string_view object = hash == argument.npos ? "" : argument.substr(hash + 1);
  WEIR_ASSIGN_OR_RETURN(const fs::path file, FindContract(argument.substr(0, hash), store));
  WEIR_ASSIGN_OR_RETURN(const std::string bytes, ReadFile(file));
  WEIR_ASSIGN_OR_RETURN(Contract contract, In(file.string(), ReadContract(bytes)));
  return ContractArgument{std::move(contract), file, std::string(object)};
}

}  // namespace weir::hub
