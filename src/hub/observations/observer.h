// A server's thread for observations: it saves the look-ups that were counted, and expires what is
// old.
#pragma once

#include <array>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <string>
#include <thread>
#include <unordered_map>

#include "hub/observations/uses.h"
#include "hub/registry/registry.h"

namespace weir::hub {

// Safe from any thread. It saves what it has counted before it is destroyed.
class Observer {
 public:
  // The parts of a registry request, as the client spelt them. Any may be empty.
  struct Lookup {
    std::string_view context;
    std::string_view id;
    std::string_view guid;
    std::string_view subject;  // beside an id, it says which of the id's holders is meant
  };

  Observer(Registry& registry, state::Database& state,
           std::function<void(const std::string&)> warn);

  // Counts in memory, under a lock that other threads hardly ever hold.
  void Count(const Lookup& lookup);

 private:
  using Clock = std::chrono::steady_clock;
  using Counts = std::unordered_map<std::string, int64_t>;

  static constexpr size_t kCacheLineBytes = 64;
  static constexpr size_t kShardCount = 16;

  struct alignas(kCacheLineBytes) Shard {
    std::mutex mutex;
    Counts counts;
  };
  struct Tally {
    Use unsaved;
    Clock::time_point due;  // a look-up that goes on and on is saved only now and then
  };

  void Work(const std::stop_token& stop);
  void Collect();
  // Up to a batch of the tallies that are due at `time`. Returns how many.
  Result<size_t> SaveDue(Clock::time_point time);

  Registry& registry_;
  state::Database& state_;
  std::function<void(const std::string&)> warn_;
  std::array<Shard, kShardCount> shards_;
  std::unordered_map<std::string, Tally> tallies_;  // the worker's alone
  std::jthread worker_;                             // last: it uses the others
};

}  // namespace weir::hub
