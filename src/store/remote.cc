#include "store/remote.h"

#include <algorithm>
#include <chrono>

#include "base/text.h"
#include "io/process.h"

namespace weir::store {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kName = "weir";
constexpr std::string_view kUrlVariable = "WEIR_GIT_REMOTE";
// The first fetch takes the whole store.
constexpr std::chrono::minutes kFetchTimeout(10);
constexpr std::chrono::minutes kTimeout(1);

Process GitIn(const fs::path& git_dir) {
  Process git{.arguments = {"git", "--git-dir=" + git_dir.string()},
              .environment = {{"GIT_TERMINAL_PROMPT", "0"}, {"LC_ALL", "C"}},
              .timeout = kTimeout};
  // A hook that starts Weir has these set for its own repository.
  for (const char* name : {"GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY",
                           "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH"}) {
    git.environment[name] = std::nullopt;
  }
  return git;
}

// On one line, and without the `user:password@` of any URL.
std::string Scrubbed(std::string text) {
  for (size_t at = text.find("://"); at != std::string::npos; at = text.find("://", at)) {
    at += 3;
    const size_t end = std::string_view(text).substr(0, text.find_first_of("/ \n", at)).rfind('@');
    if (end != std::string::npos && end >= at) text.erase(at, end + 1 - at);
  }
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' ' || c > '~'; }, ' ');
  return std::string(Trim(text));
}

}  // namespace

Remote::Remote(fs::path clone, const std::string& url) : clone_(std::move(clone)), url_(url) {
  if (std::error_code ignored; fs::exists(url, ignored)) url_ = fs::absolute(url, ignored);
}

Result<std::string> Remote::Git(std::vector<std::string> arguments) const {
  Process git = GitIn(clone_);
  git.environment[std::string(kUrlVariable)] = url_;
  git.arguments.push_back(Format("--config-env=remote.{}.url={}", kName, kUrlVariable));
  // A redirect would take the credentials to another host.
  for (const char* setting : {"http.followRedirects=false", "http.lowSpeedLimit=1",
                              "http.lowSpeedTime=30", "core.fsync=committed"}) {
    git.arguments.insert(git.arguments.end(), {"-c", setting});
  }
  const std::string verb = arguments.front();
  if (verb == "fetch") git.timeout = kFetchTimeout;
  std::ranges::move(arguments, std::back_inserter(git.arguments));
  const Result<ProcessResult> ended = RunProcess(git);
  if (!ended) return Fail(ErrorKind::kIo, "git {}: {}", verb, ended.error().message);
  if (ended->status == 0) return ended->output;
  return Fail(ErrorKind::kIo, "git {}: {}", verb, Scrubbed(ended->errors));
}

Result<std::string> Remote::DefaultBranch() const {
  WEIR_ASSIGN_OR_RETURN(const std::string listed,
                        Git({"ls-remote", "--symref", std::string(kName), "HEAD"}));
  constexpr std::string_view kStart = "ref: refs/heads/";
  if (!listed.starts_with(kStart)) return "";
  return listed.substr(kStart.size(), listed.find('\t') - kStart.size());
}

Status Remote::Fetch() const {
  WEIR_RETURN_IF_ERROR(
      Git({"fetch", "--quiet", "--prune", "--no-tags", "--no-auto-gc", "--no-write-fetch-head",
           "--no-recurse-submodules", std::string(kName), "+refs/heads/*:" + TrackingRef("*")}));
  return {};
}

Status Remote::Push(const std::string& commit, const std::string& branch,
                    const std::string& expected) const {
  // The commit follows `expected`, so nothing is forced. The lease also notices a branch that was
  // set back, which a plain push would move on as if nothing had happened.
  WEIR_RETURN_IF_ERROR(Git({"push", "--quiet", "--no-verify", "--no-follow-tags",
                            Format("--force-with-lease=refs/heads/{}:{}", branch, expected),
                            std::string(kName), Format("{}:refs/heads/{}", commit, branch)}));
  return {};
}

void PackIfDue(const fs::path& git_dir) {
  Process git = GitIn(git_dir);
  // Without the steps that lock references, which a kill would leave locked.
  for (const char* setting :
       {"gc.packRefs=false", "gc.reflogExpire=never", "gc.reflogExpireUnreachable=never"}) {
    git.arguments.insert(git.arguments.end(), {"-c", setting});
  }
  git.arguments.insert(git.arguments.end(), {"gc", "--auto", "--quiet"});
  std::ignore = RunProcess(git);  // without git the store only grows faster
}

}  // namespace weir::store
