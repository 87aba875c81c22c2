#include "hub/validate.h"

#include "data/module/module.h"
#include "io/file.h"
#include "store/store.h"

namespace weir::hub {
namespace {

namespace fs = std::filesystem;

bool IsFile(const fs::path& path) {
  std::error_code ignored;
  return exists(path, ignored) && !is_directory(path, ignored);
}

// Spark reads a store's contracts from the folder, not from Git, and so does this.
Result<fs::path> FindContract(std::string_view name, const fs::path& store) {
  if (IsFile(name)) return name;
  const Result<store::Store> opened = store::Store::Open(store);
  if (!opened && (!store.empty() || opened.error().kind != ErrorKind::kNotFound)) {
    return std::unexpected(opened.error());
  }
  if (!opened) {
    return Fail(ErrorKind::kNotFound, "{}: no such file, and no store here to hold that id", name);
  }
  fs::path file = opened->root() / "contracts" / Format("{}.odcs.yaml", name);
  if (!name.contains('/') && IsFile(file)) return file;
  return Fail(ErrorKind::kNotFound, "{}: no such file, and no contract of that id in {}", name,
              (opened->root() / "contracts").string());
}

bool IsSameFile(const fs::path& a, const fs::path& b) {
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
      if (!IsSameFile(target, other)) continue;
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
  const size_t hash = IsFile(contract) ? contract.npos : contract.rfind('#');
  const std::string_view object = hash == contract.npos ? "" : contract.substr(hash + 1);
  WEIR_ASSIGN_OR_RETURN(const fs::path file, FindContract(contract.substr(0, hash), store));
  WEIR_RETURN_IF_ERROR(CheckTargets(request, file));
  WEIR_ASSIGN_OR_RETURN(const std::string bytes, ReadFile(file));
  WEIR_ASSIGN_OR_RETURN(const Contract read, In(file.string(), ReadContract(bytes)));
  WEIR_ASSIGN_OR_RETURN(const data::Module* module, data::LoadModule());
  return module->validate(read, object, file.string(), request);
}

}  // namespace weir::hub
