#include "store/live_store.h"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <random>
#include <thread>

#include "store/clone.h"
#include "store/git_locks.h"
#include "store/layout.h"
#include "store/locate.h"
#include "store/objects.h"
#include "store/snapshot.h"
#include "store/tree_diff.h"

namespace weir::store {
namespace {

using Operation = std::function<Result<std::string>(Writer&)>;
using Tip = std::optional<git_oid>;

constexpr int kWriteAttempts = 50;
// A push can fail for another's that is under way, and has not moved the branch yet.
constexpr int kAttemptsWithoutRival = 3;
constexpr int kCommitsBetweenPacks = 200;
constexpr int kCommitsPerHandle = 100;

bool OnlyAdds(const Snapshot& before, const Snapshot& after) {
  const auto edits = DiffTrees(after.repository(), before.tree(), after.tree());
  return edits && std::ranges::none_of(*edits, [](const TreeEdit& edit) {
           return edit.before || edit.path.starts_with(kContextIdFolder);
         });
}

// At random, so that two servers that collided do not do so again.
void Pause(int attempt) {
  std::uniform_int_distribution milliseconds(0, 20 * std::min(attempt, 10));
  std::random_device random;
  std::this_thread::sleep_for(std::chrono::milliseconds(milliseconds(random)));
}

struct Attempt {
  std::optional<std::string> commit;
  std::optional<Error> failure;  // of a commit that may be tried again
  bool had_rival = false;
};

}  // namespace

struct LiveStore::State {
  std::shared_ptr<git::Repository> repository() const { return handle.load(); }

  // Whether `commit` is `tip` or one of its ancestors.
  bool Reaches(const Tip& tip, const Tip& commit) const {
    if (!tip || !commit) return !commit;
    return git_oid_equal(&*tip, &*commit) != 0 ||
           git_graph_descendant_of(repository()->get(), &*tip, &*commit) == 1;
  }

  std::string Reference() const { return branch.empty() ? "HEAD" : git::BranchRef(branch); }

  std::unexpected<Error> Rewritten(const Tip& known) const {
    return Fail(
        ErrorKind::kIo,
        "the history of '{}' was rewritten, so ids could be issued twice; bring back commit "
        "{}, or {} to accept the loss",
        branch, git::IdText(known), clone ? "delete the server's clone" : "restart the server");
  }

  // Makes `current` the local branch's commit. It needs `current_mutex`.
  Status Follow() {
    const Tip tip = repository()->Tip(Reference());
    if (current && git::IdText(tip) == git::IdText(current->id())) return {};
    // In a working tree, people switch branches and amend commits as they like.
    if (current && repository()->is_bare() && !Reaches(tip, current->id())) {
      return Rewritten(current->id());
    }
    // A handle keeps the trees of past commits, and every pack that `git gc` has since replaced.
    if (++followed % kCommitsPerHandle == 0) handle = repository()->Renew().value_or(repository());
    WEIR_ASSIGN_OR_RETURN(std::shared_ptr next, Snapshot::Of(repository(), tip));
    if (current && !OnlyAdds(*current, *next)) ++epoch;
    current = std::move(next);
    return {};
  }

  // Records in the clone that the remote's branch has reached `commit`.
  Status Advance(const git_oid& commit) {
    const std::scoped_lock lock(advance_mutex);
    WEIR_ASSIGN_OR_RETURN(const auto known,
                          Snapshot::Of(repository(), repository()->Tip(Reference())));
    if (Reaches(known->id(), commit)) return {};
    if (!Reaches(commit, known->id())) return Rewritten(known->id());
    return MoveReference(*repository(), Reference(), known->commit(), commit, "follow the remote");
  }

  Status Fetch() {
    // Before the fetch: a push of ours that overtakes it is no rewrite.
    const Tip known = repository()->Tip(Reference());
    WEIR_RETURN_IF_ERROR(clone->remote.Fetch());
    const Tip theirs = repository()->Tip(Remote::TrackingRef(branch));
    if (!Reaches(theirs, known)) return Rewritten(known);
    if (!theirs) return Fail(ErrorKind::kNotFound, "the remote has no branch '{}'", branch);
    return Advance(*theirs);
  }

  Status Refresh() {
    const uint64_t wanted = refreshes + 1;
    const std::scoped_lock turn(refresh_mutex);
    Status status;
    const bool is_ours = refreshes < wanted;
    if (is_ours) ++refreshes;
    if (is_ours && clone) status = Fetch();
    const std::scoped_lock lock(current_mutex);
    if (is_ours) health = status.and_then([&] { return Follow(); });
    return health;
  }

  Result<Attempt> WriteHere(const std::string& target, const Operation& operation) const {
    WEIR_ASSIGN_OR_RETURN(Writer writer, Writer::Lock(repository()));
    if (!target.empty()) WEIR_RETURN_IF_ERROR(writer.TurnTo(target, Reference()));
    const std::string reference = target.empty() ? "HEAD" : git::BranchRef(target);
    const Tip start = writer.store().files().id();
    WEIR_ASSIGN_OR_RETURN(const std::string message, operation(writer));
    if (message.empty()) return Attempt();
    auto commit = std::move(writer).Commit(message);
    if (commit) return Attempt{*std::move(commit)};
    const Tip now = repository()->Tip(reference);
    if (!now || git::IdText(now) == git::IdText(start)) return std::unexpected(commit.error());
    return Attempt{.failure = commit.error(), .had_rival = true};
  }

  Result<Attempt> WriteThere(const std::string& target, const Operation& operation) {
    const Tip served = repository()->Tip(Reference());
    const Tip expected = target == branch ? served : repository()->Tip(Remote::TrackingRef(target));
    WEIR_ASSIGN_OR_RETURN(const std::shared_ptr files,
                          Snapshot::Of(repository(), expected ? expected : served));
    Writer writer{FileLock(), Store(files)};
    writer.aside_.emplace();
    WEIR_ASSIGN_OR_RETURN(const std::string message, operation(writer));
    if (message.empty() || files->pending().empty()) return Attempt();
    WEIR_ASSIGN_OR_RETURN(const git_oid commit, WriteCommit(*files, message));
    const Status pushed = clone->remote.Push(git::IdText(commit), target, git::IdText(expected));
    if (pushed) {
      // It is safe on the remote. If it cannot be recorded here, the next fetch says so.
      if (target == branch) std::ignore = Advance(commit);
      return Attempt{git::IdText(commit)};
    }
    WEIR_RETURN_IF_ERROR(Refresh());
    const Tip now = repository()->Tip(Remote::TrackingRef(target));
    if (Reaches(now, commit)) return Attempt{git::IdText(commit)};
    return Attempt{.failure = pushed.error(),
                   .had_rival = git::IdText(now) != git::IdText(expected)};
  }

  std::atomic<std::shared_ptr<git::Repository>> handle;
  std::optional<Clone> clone;
  std::string branch;  // empty for whichever a working tree has checked out

  // In the order in which they are taken.
  std::mutex write_mutex;
  std::mutex refresh_mutex;
  std::mutex advance_mutex;
  std::mutex current_mutex;

  int commits = 0;                      // under write_mutex
  std::atomic<uint64_t> refreshes = 0;  // that have begun
  std::atomic<uint64_t> epoch = 0;
  std::shared_ptr<Snapshot> current;  // under current_mutex, as are the next
  uint64_t followed = 0;
  Status health;
};

LiveStore::LiveStore(std::unique_ptr<State> state) : state_(std::move(state)) {}
LiveStore::~LiveStore() = default;

Result<std::unique_ptr<LiveStore>> LiveStore::Open(const std::filesystem::path& folder,
                                                   const std::string& remote,
                                                   const std::string& branch) {
  auto state = std::make_unique<State>();
  if (remote.empty()) {
    WEIR_ASSIGN_OR_RETURN(state->handle, EnclosingRepository(folder));
    const git::Repository& repository = *state->repository();
    state->branch = branch.empty() && repository.is_bare() ? repository.HeadBranch() : branch;
    if (!branch.empty() && !repository.Tip(state->Reference())) {
      return Fail(ErrorKind::kNotFound, "{} has no branch '{}'", repository.root().string(),
                  branch);
    }
  } else {
    WEIR_ASSIGN_OR_RETURN(state->clone, Clone::Open(folder, remote, branch));
    state->handle = std::move(state->clone->repository);
    state->branch = state->clone->branch;
  }
  // A clone that has the branch can answer reads while the remote is away.
  const Status refreshed = state->Refresh();
  if (!state->repository()->Tip(state->Reference())) WEIR_RETURN_IF_ERROR(refreshed);
  WEIR_RETURN_IF_ERROR(state->Follow());
  WEIR_RETURN_IF_ERROR(Store(state->current).ReadConfig());
  // Clears up after a writer that was killed. What fails here fails again at the first write.
  if (remote.empty()) std::ignore = Writer::Lock(state->repository());
  return std::unique_ptr<LiveStore>(new LiveStore(std::move(state)));
}

std::string LiveStore::branch() const {
  return state_->branch.empty() ? state_->repository()->HeadBranch() : state_->branch;
}

Store LiveStore::Current() {
  const std::scoped_lock lock(state_->current_mutex);
  std::ignore = state_->Follow();  // Refresh reports it
  return Store(state_->current);
}

Status LiveStore::Refresh() { return state_->Refresh(); }

Status LiveStore::Health() const {
  const std::scoped_lock lock(state_->current_mutex);
  return state_->health;
}

uint64_t LiveStore::epoch() const { return state_->epoch; }

Result<std::optional<std::string>> LiveStore::Write(const std::string& branch,
                                                    const Operation& operation) {
  State& state = *state_;
  const std::string& target = branch.empty() ? state.branch : branch;
  if (!target.empty()) WEIR_RETURN_IF_ERROR(git::CheckBranchName(target));
  const std::scoped_lock turn(state.write_mutex);
  for (int attempt = 1, without_rival = 0;; ++attempt) {
    WEIR_RETURN_IF_ERROR(state.Refresh());
    WEIR_ASSIGN_OR_RETURN(const Attempt made, state.clone ? state.WriteThere(target, operation)
                                                          : state.WriteHere(target, operation));
    if (!made.failure) {
      Current();  // so that no cache outlives what the caller is about to acknowledge
      if (made.commit && state.commits++ % kCommitsBetweenPacks == kCommitsBetweenPacks - 1) {
        PackIfDue(state.repository()->git_dir());
      }
      return made.commit;
    }
    without_rival = made.had_rival ? 0 : without_rival + 1;
    if (attempt == kWriteAttempts || without_rival == kAttemptsWithoutRival) {
      return std::unexpected(*made.failure);
    }
    Pause(attempt);
  }
}

}  // namespace weir::store
