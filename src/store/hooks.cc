#include "store/hooks.h"

#include "store/locate.h"

namespace weir::store {

Result<std::filesystem::path> HookFolder(const std::filesystem::path& folder) {
  using Settings = git::Handle<git_config, git_config_free>;
  WEIR_ASSIGN_OR_RETURN(const auto repository, EnclosingRepository(folder));
  if (repository->is_bare()) {
    return Fail(ErrorKind::kUnsupported, "{} is a bare repository, where nobody runs 'git commit'",
                repository->root().string());
  }
  WEIR_ASSIGN_OR_RETURN(const auto settings,
                        git::Make<Settings>(git_repository_config_snapshot, repository->get()));
  git_buf chosen = GIT_BUF_INIT;
  if (git_config_get_path(&chosen, settings.get(), "core.hooksPath") != 0) {
    return std::filesystem::path(git_repository_commondir(repository->get())) / "hooks";
  }
  std::filesystem::path hooks = repository->root() / chosen.ptr;
  git_buf_dispose(&chosen);
  return hooks;
}

}  // namespace weir::store
