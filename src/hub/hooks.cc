#include "hub/hooks.h"

#include <array>

#include "io/file.h"
#include "store/hooks.h"
#include "store/store.h"

namespace weir::hub {
namespace {

namespace fs = std::filesystem;

constexpr std::array kHooks = {"pre-commit", "pre-merge-commit"};
constexpr std::string_view kHeading = "#!/bin/sh\n# Written by 'weir hooks install'.\n";

std::string ShellWord(std::string_view text) {
  std::string quoted = "'";
  for (const char c : text) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + '\'';
}

// An editor often runs Git without the user's PATH, so this program's own place stands in.
std::string Script(const std::string& base) {
  std::error_code ignored;
  return Format("{}weir=$(command -v weir) || weir={}\nexec \"$weir\" check --staged{}\n", kHeading,
                ShellWord(fs::read_symlink("/proc/self/exe", ignored).string()),
                base.empty() ? "" : " --base=" + ShellWord(base));
}

bool IsOurs(const fs::path& hook) { return ReadFile(hook).value_or("").starts_with(kHeading); }

}  // namespace

Result<std::vector<std::string>> InstallHooks(const fs::path& store, const std::string& base) {
  WEIR_RETURN_IF_ERROR(store::Store::Open(store));
  WEIR_ASSIGN_OR_RETURN(const fs::path folder, store::HookFolder(store));
  std::error_code error;
  std::vector<std::string> hooks;
  for (const char* name : kHooks) {
    hooks.push_back(folder / name);
    if (!exists(fs::symlink_status(hooks.back(), error)) || IsOurs(hooks.back())) continue;
    return Fail(ErrorKind::kConflict,
                "{} is another program's hook; add the line 'weir check --staged || exit' to it",
                hooks.back());
  }
  create_directories(folder, error);
  WEIR_RETURN_IF_ERROR(CheckIo(error, folder));
  for (const std::string& hook : hooks) {
    WEIR_RETURN_IF_ERROR(WriteFileAtomically(hook, Script(base)));
    using enum fs::perms;
    fs::permissions(hook, owner_exec | group_exec | others_exec, fs::perm_options::add, error);
    WEIR_RETURN_IF_ERROR(CheckIo(error, hook));
  }
  return hooks;
}

Result<std::vector<std::string>> UninstallHooks(const fs::path& store) {
  WEIR_ASSIGN_OR_RETURN(const fs::path folder, store::HookFolder(store));
  std::vector<std::string> removed;
  for (const char* name : kHooks) {
    if (!IsOurs(folder / name)) continue;
    std::error_code error;
    fs::remove(folder / name, error);
    WEIR_RETURN_IF_ERROR(CheckIo(error, folder / name));
    removed.push_back(folder / name);
  }
  return removed;
}

}  // namespace weir::hub
