#include "hub/settings.h"

#include "io/file.h"

namespace weir::hub {
namespace {

namespace fs = std::filesystem;

std::optional<fs::path> FindSettings(const fs::path& store) {
  std::error_code ignored;
  const fs::path start = canonical(store.empty() ? fs::path(".") : store, ignored);
  if (start.empty()) return std::nullopt;
  fs::path root = start;
  while (root.has_relative_path() && !exists(root / ".git", ignored)) root = root.parent_path();
  const fs::path file = (exists(root / ".git", ignored) ? root : start) / kConfigFile;
  return exists(file, ignored) ? std::optional(file) : std::nullopt;
}

}  // namespace

Result<Config> LoadSettings(const fs::path& store) {
  if (const std::optional<fs::path> file = FindSettings(store)) {
    WEIR_ASSIGN_OR_RETURN(const std::string bytes, ReadFile(*file));
    return In(file->string(), ParseConfig(bytes));
  }
  if (store.empty()) return Config();
  return store::Store::Open(store).and_then(&store::Store::ReadConfig);
}

Result<store::Store> OpenStoreIfAny(const fs::path& store) {
  if (store.empty() && !FindSettings(store)) return Fail(ErrorKind::kNotFound, "there is no store");
  return store::Store::Open(store);
}

}  // namespace weir::hub
