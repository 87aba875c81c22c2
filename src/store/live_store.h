// One branch of a store, followed and written for as long as a server runs.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "store/writer.h"

namespace weir::store {

// Safe from any thread. With a remote, that has the last word: the clone's own branch only records
// how far the remote's history is known, so that a rewrite is noticed also after a restart.
class LiveStore {
 public:
  // With a `remote`, `folder` is a bare clone for this object alone, made if it is not there. An
  // empty `branch` is the one that HEAD names.
  static Result<std::unique_ptr<LiveStore>> Open(const std::filesystem::path& folder,
                                                 const std::string& remote,
                                                 const std::string& branch);
  ~LiveStore();

  std::string branch() const;

  // If the branch cannot be followed, its last good commit. Threads may share it.
  Store Current();
  // Catches up with what the branch held when this was called. Callers share their fetches.
  Status Refresh();
  // The outcome of the last Refresh.
  Status Health() const;
  // Goes up before Current shows a commit that does more than add versions, subjects or global ids.
  uint64_t epoch() const;

  // Commits what `operation` writes, with the message that it returns, unless that is empty. When
  // someone else commits first, it runs again. An empty `branch` is this one.
  Result<std::optional<std::string>> Write(
      const std::string& branch, const std::function<Result<std::string>(Writer&)>& operation);

 private:
  struct State;

  explicit LiveStore(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace weir::store
