// A server's graph. A thread of its own builds it anew when the commit or the observed flows have
// changed, but only while it is asked for or mirrored.
#pragma once

#include <chrono>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <thread>

#include "hub/graph/live_mirror.h"
#include "hub/registry/registry.h"

namespace weir::hub {

// Safe from any thread.
class LiveGraph {
 public:
  LiveGraph(Registry& registry, state::Database& state,
            std::function<void(const std::string&)> warn);

  struct Held {
    std::shared_ptr<const StoreGraph> built;  // null while the first is still being built
    bool is_stale = false;
    std::string error;  // why a newer one could not be built
  };
  // It waits for a build that is likely to be quick, so that callers see their own writes.
  // Otherwise it gives the last graph. It fails if none could ever be built.
  Result<Held> Current();

  LiveMirror& mirror() { return mirror_; }

 private:
  using Clock = std::chrono::steady_clock;

  // What a graph was built from.
  struct Stamp {
    std::string commit;
    int64_t flows = -1;

    bool operator==(const Stamp&) const = default;
  };

  Result<Stamp> StampOf(const store::Store& store);
  void Work(const std::stop_token& stop);
  void Refresh(const std::stop_token& stop);
  bool IsDue(const Stamp& stamp) const;

  Registry& registry_;
  state::Database& state_;
  const std::function<void(const std::string&)> warn_;

  // The worker's alone.
  Outlines outlines_;
  std::string settings_commit_;
  std::optional<Neo4jSettings> neo4j_;

  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  std::shared_ptr<const StoreGraph> built_;
  Stamp tried_;  // of the last build, whether or not it failed
  std::optional<Error> failure_;
  Clock::time_point tried_at_;
  Clock::duration took_{};
  std::optional<Clock::time_point> asked_at_;
  std::optional<Clock::time_point> building_since_;
  bool is_awaited_ = false;
  uint64_t rounds_begun_ = 0;
  uint64_t rounds_done_ = 0;

  LiveMirror mirror_;
  std::jthread worker_;  // last: it uses the others
};

}  // namespace weir::hub
