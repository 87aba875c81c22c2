#include "store/locate.h"

namespace weir::store {

Result<std::shared_ptr<git::Repository>> EnclosingRepository(const std::filesystem::path& folder) {
  std::error_code ignored;
  const std::filesystem::path start =
      folder.empty() ? std::filesystem::current_path(ignored) : folder;
  auto repository = git::Repository::Discover(start);
  if (!repository && repository.error().kind == ErrorKind::kNotFound) return NoStoreIn(start);
  return repository;
}

std::unexpected<Error> NoStoreIn(const std::filesystem::path& folder) {
  return Fail(ErrorKind::kNotFound,
              "there is no store in {}; make one with 'weir init', or name one with --store",
              folder.string());
}

}  // namespace weir::store
