#include "hub/graph/live_graph.h"

#include "hub/observations/flows.h"
#include "hub/service/released.h"

namespace weir::hub {
namespace {

using std::chrono_literals::operator""ms;
using std::chrono_literals::operator""s;
using std::chrono_literals::operator""min;

constexpr auto kLookEvery = 1s;
constexpr auto kQuickBuild = 1000ms;
// From the start of a build, so that a long one holds the threads of requests only once.
constexpr auto kLongestWait = 5s;
constexpr auto kFollowedFor = 15min;  // after the last request
// Last use changes all the time, so it causes no build of its own.
constexpr auto kOldest = 5min;
// A store that is written without a pause must not cost a whole core.
constexpr int kRestPerBuild = 3;

}  // namespace

LiveGraph::LiveGraph(Registry& registry, state::Database& state,
                     std::function<void(const std::string&)> warn)
    : registry_(registry),
      state_(state),
      warn_(std::move(warn)),
      mirror_(warn_),
      worker_([this](const std::stop_token& stop) { Work(stop); }) {}

Result<LiveGraph::Stamp> LiveGraph::StampOf(const store::Store& store) {
  WEIR_ASSIGN_OR_RETURN(const int64_t flows, FlowsRevision(state_));
  return Stamp{store.commit(), flows};
}

Result<LiveGraph::Held> LiveGraph::Current() {
  WEIR_ASSIGN_OR_RETURN(const store::Store store, registry_.Current());
  WEIR_ASSIGN_OR_RETURN(const Stamp stamp, StampOf(store));
  std::unique_lock lock(mutex_);
  asked_at_ = Clock::now();
  bool is_fresh = tried_ == stamp;
  if (!is_fresh && (built_ == nullptr || took_ < kQuickBuild)) {
    is_awaited_ = true;
    changed_.notify_all();
    is_fresh = changed_.wait_until(
        lock, building_since_.value_or(Clock::now()) + kLongestWait,
        [&, begun = rounds_begun_] { return tried_ == stamp || rounds_done_ > begun; });
  }
  if (!failure_) return Held{built_, !is_fresh};
  if (built_ == nullptr) return std::unexpected(*failure_);
  return Held{built_, true, failure_->message};
}

bool LiveGraph::IsDue(const Stamp& stamp) const {
  const std::scoped_lock lock(mutex_);
  const Clock::time_point now = Clock::now();
  const bool is_asked_for = asked_at_ && now - *asked_at_ < kFollowedFor;
  const bool was_mirrored = !mirror_.Describe().is_null();
  if (!is_asked_for && !neo4j_ && !was_mirrored) return false;
  if (took_ >= kQuickBuild && now - tried_at_ < took_ * kRestPerBuild) return false;
  const bool may_pass = failure_ && failure_->kind == ErrorKind::kIo;
  return stamp != tried_ || may_pass || now - tried_at_ > kOldest;
}

void LiveGraph::Refresh(const std::stop_token& stop) {
  const Result<store::Store> store = registry_.Current();
  const Result<Stamp> stamp = store.and_then([&](const store::Store& at) { return StampOf(at); });
  if (!stamp) return;  // and requests say why
  if (std::exchange(settings_commit_, stamp->commit) != stamp->commit) {
    if (const Result<Config> config = ReleasedConfig(*store)) neo4j_ = config->neo4j;
  }
  if (!IsDue(*stamp)) return;

  const Clock::time_point start = Clock::now();
  Result<StoreGraph> built =
      BuildGraph(*store, state_, {.is_complete = true, .outlines = &outlines_, .interrupted = [&] {
                                    return stop.stop_requested();
                                  }});
  // Declared before the lock, so that the old graph is freed after it.
  auto fresh = built ? std::make_shared<const StoreGraph>(std::move(*built)) : nullptr;
  if (fresh != nullptr) mirror_.Offer(fresh, neo4j_);
  const std::scoped_lock lock(mutex_);
  tried_ = *stamp;
  tried_at_ = Clock::now();
  took_ = tried_at_ - start;
  if (fresh != nullptr) {
    built_.swap(fresh);
    failure_.reset();
    return;
  }
  if (!failure_ && !stop.stop_requested()) {
    warn_("the graph cannot be built: " + built.error().message);
  }
  failure_ = built.error();
}

void LiveGraph::Work(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (!stop.stop_requested()) {
    is_awaited_ = false;
    ++rounds_begun_;
    building_since_ = Clock::now();
    lock.unlock();
    Refresh(stop);
    lock.lock();
    ++rounds_done_;
    building_since_.reset();
    changed_.notify_all();
    changed_.wait_for(lock, stop, kLookEvery, [&] { return is_awaited_; });
  }
}

}  // namespace weir::hub
