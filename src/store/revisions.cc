#include "store/revisions.h"

#include <vector>

#include "store/staging.h"

namespace weir::store {
namespace {

using git::Check;
using git::Make;
using MaybeId = std::optional<git_oid>;

constexpr std::string_view kRemote = "refs/remotes/origin/";

Result<git_oid> CommitAt(const git::Repository& repository, const std::string& revision) {
  const auto object =
      Make<git::Object>(git_revparse_single, repository.get(), (revision + "^{commit}").c_str());
  if (object) return *git_object_id(object->get());
  return Fail(ErrorKind::kNotFound, "'{}' is no commit of {}; in CI, fetch it first", revision,
              repository.root().string());
}

MaybeId Lookup(const git::Repository& repository, const std::string& reference) {
  git_oid id;
  return git_reference_name_to_id(&id, repository.get(), reference.c_str()) == 0 ? id : MaybeId();
}

bool Contains(const git::Repository& repository, const MaybeId& tip, const git_oid& commit) {
  return tip && (git_oid_equal(&*tip, &commit) != 0 ||
                 git_graph_descendant_of(repository.get(), &*tip, &commit) == 1);
}

struct MainBranch {
  MaybeId tip;  // the local one's, if that has all of the remote's
  bool is_current = false;
};

// The remote's default branch, or else main, or else master.
MainBranch FindMainBranch(const git::Repository& repository) {
  std::vector<std::string> names = {"main", "master"};
  if (const std::string chosen = repository.Target(Format("{}HEAD", kRemote));
      chosen.starts_with(kRemote)) {
    names.insert(names.begin(), chosen.substr(kRemote.size()));
  }
  for (const std::string& name : names) {
    const MaybeId local = Lookup(repository, git::BranchRef(name));
    const MaybeId remote = Lookup(repository, Format("{}{}", kRemote, name));
    if (!local && !remote) continue;
    return {!remote || Contains(repository, local, *remote) ? local : remote,
            repository.Target("HEAD") == git::BranchRef(name)};
  }
  return {};
}

Result<git_oid> Fork(const git::Repository& repository, const std::vector<git_oid>& commits) {
  git_oid fork;
  const int code = git_merge_base_many(&fork, repository.get(), commits.size(), commits.data());
  if (code == GIT_ENOTFOUND) {
    return Fail(ErrorKind::kNotFound, "the branch and its base have no commit in common{}",
                git_repository_is_shallow(repository.get()) == 1
                    ? " in this shallow clone; run 'git fetch --unshallow'"
                    : "");
  }
  WEIR_RETURN_IF_ERROR(Check(code));
  return fork;
}

// The two sides of the conflict that Git has stopped at, if it has.
Result<std::optional<Sides>> StoppedSides(const git::Repository& repository, const git_oid& ours,
                                          const MainBranch& main) {
  if (git_repository_state(repository.get()) == GIT_REPOSITORY_STATE_NONE) return std::nullopt;
  WEIR_ASSIGN_OR_RETURN(const bool conflicts, HasConflicts(repository));
  if (!conflicts) return std::nullopt;
  if (const MaybeId theirs = Lookup(repository, "MERGE_HEAD")) {
    WEIR_ASSIGN_OR_RETURN(const git_oid fork, Fork(repository, {ours, *theirs}));
    const bool into_main = !Contains(repository, main.tip, *theirs) &&
                           (main.is_current || Contains(repository, main.tip, ours));
    return into_main ? Sides{ours, fork, theirs, true} : Sides{theirs, fork, ours, true};
  }
  for (const std::string picked : {"REBASE_HEAD", "CHERRY_PICK_HEAD"}) {
    if (const MaybeId theirs = Lookup(repository, picked)) {
      WEIR_ASSIGN_OR_RETURN(const git_oid parent, CommitAt(repository, picked + "^"));
      return Sides{ours, parent, theirs, true};
    }
  }
  return std::nullopt;
}

}  // namespace

Result<Sides> FindSides(const git::Repository& repository, const std::string& base,
                        const std::string& head, bool uncommitted) {
  Sides sides{.head = Lookup(repository, "HEAD")};
  MainBranch main = FindMainBranch(repository);
  if (!base.empty()) {
    WEIR_ASSIGN_OR_RETURN(main.tip, CommitAt(repository, base));
  }
  if (!head.empty()) {
    WEIR_ASSIGN_OR_RETURN(sides.head, CommitAt(repository, head));
  } else if (sides.head) {
    WEIR_ASSIGN_OR_RETURN(const auto stopped, StoppedSides(repository, *sides.head, main));
    if (stopped) return *stopped;
  }
  const bool on_main = base.empty() && head.empty() && main.is_current;
  sides.base = on_main || !main.tip ? sides.head : main.tip;
  if (!sides.head) return sides;

  std::vector<git_oid> commits = {*sides.base, *sides.head};
  if (const MaybeId merged = Lookup(repository, "MERGE_HEAD"); merged && uncommitted) {
    commits.push_back(*merged);
  }
  WEIR_ASSIGN_OR_RETURN(sides.fork, Fork(repository, commits));
  return sides;
}

}  // namespace weir::store
