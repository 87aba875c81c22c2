#include "hub/graph/live_mirror.h"

#include <atomic>
#include <condition_variable>
#include <mutex>

#include "base/clock.h"
#include "hub/graph/neo4j.h"
#include "store/metadata.h"

namespace weir::hub {

struct LiveMirror::State {
  static constexpr std::chrono::seconds kFirstPause{1};
  static constexpr std::chrono::seconds kLongestPause{60};

  void Work() {
    std::unique_lock lock(mutex);
    for (auto pause = kFirstPause;;) {
      changed.wait(lock, [&] { return is_stopping || (is_due && settings); });
      if (is_stopping) break;
      if (Copy(lock)) {
        pause = kFirstPause;
        continue;
      }
      changed.wait_for(lock, pause, [&] { return is_stopping || is_urgent; });
      pause = std::min(pause * 2, kLongestPause);
    }
    has_stopped = true;
    changed.notify_all();
  }

  bool Copy(std::unique_lock<std::mutex>& lock) {
    const std::shared_ptr<const StoreGraph> copied = built;
    const Neo4jSettings target = settings.value_or(Neo4jSettings());
    const graph::neo4j::MirrorOptions options{std::exchange(rebuilds, false),
                                              [this] { return is_stopping.load(); }};
    is_due = is_urgent = false;
    is_busy = true;
    lock.unlock();
    const auto mirrored = graph::neo4j::Mirror(copied->graph, target, options);
    lock.lock();
    is_busy = false;
    if (mirrored) {
      error.clear();
      commit = copied->commit;
      synced_at = store::Timestamp(NowMillis() / 1000);
      last = MirroredAsJson(*mirrored);
      return true;
    }
    if (error.empty() && !is_stopping) warn("the mirror is behind: " + mirrored.error().message);
    error = mirrored.error().message;
    is_due = true;
    rebuilds = rebuilds || options.rebuilds;
    return false;
  }

  std::function<void(const std::string&)> warn;  // not to be called once it is stopping
  std::mutex mutex;
  std::condition_variable changed;
  std::atomic<bool> is_stopping = false;
  bool has_stopped = false;

  std::shared_ptr<const StoreGraph> built;
  std::optional<Neo4jSettings> settings;
  bool is_due = false;
  bool is_urgent = false;  // it need not wait out a failure
  bool is_busy = false;
  bool rebuilds = false;

  std::string error;
  std::string commit;
  Json synced_at;
  Json last;
};

LiveMirror::LiveMirror(std::function<void(const std::string&)> warn)
    : state_(std::make_shared<State>()) {
  state_->warn = std::move(warn);
  worker_ = std::thread([state = state_] { state->Work(); });
}

// A Neo4j that hangs must not keep the server from stopping, and a copy may be cut off anywhere.
LiveMirror::~LiveMirror() {
  std::unique_lock lock(state_->mutex);
  state_->is_stopping = true;
  state_->changed.notify_all();
  const bool has_stopped =
      state_->changed.wait_for(lock, std::chrono::seconds(3), [&] { return state_->has_stopped; });
  lock.unlock();
  has_stopped ? worker_.join() : worker_.detach();
}

void LiveMirror::Offer(std::shared_ptr<const StoreGraph> built,
                       std::optional<Neo4jSettings> settings) {
  const std::scoped_lock lock(state_->mutex);
  state_->is_urgent = state_->is_urgent || settings != state_->settings;
  state_->built = std::move(built);
  state_->settings = std::move(settings);
  state_->is_due = true;
  state_->changed.notify_all();
}

void LiveMirror::Repeat(bool rebuilds) {
  const std::scoped_lock lock(state_->mutex);
  state_->rebuilds = state_->rebuilds || rebuilds;
  state_->is_due = state_->is_urgent = true;
  state_->changed.notify_all();
}

Json LiveMirror::Describe() const {
  const std::scoped_lock lock(state_->mutex);
  if (!state_->settings) return {};
  return Json::Object({{"pending", state_->is_due || state_->is_busy},
                       {"commit", TextOrNull(state_->commit)},
                       {"syncedAt", state_->synced_at},
                       {"error", TextOrNull(state_->error)},
                       {"last", state_->last}});
}

}  // namespace weir::hub
