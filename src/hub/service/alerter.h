// Sends a server's alerts from a thread of its own, so that no reply waits for a mail server.
#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <thread>

#include "hub/registry/registry.h"
#include "jobs/alert.h"

namespace weir::hub {

// Safe from any thread. It sends what is queued before it is destroyed.
class Alerter {
 public:
  // The channels are those of the served branch. `warn` is told of alerts that were not delivered.
  Alerter(Registry& registry, std::function<void(const std::string&)> warn);

  // A producer that is refused tries again and again, so the same alert is sent once in a while.
  void Refused(const std::string& what, const std::string& caller,
               std::vector<policy::Objection> findings);

 private:
  void Work(const std::stop_token& stop);
  Status Deliver(const jobs::Alert& alert);

  Registry& registry_;
  std::function<void(const std::string&)> warn_;
  std::mutex mutex_;
  std::condition_variable_any queued_;
  std::deque<jobs::Alert> queue_;
  std::map<size_t, std::chrono::steady_clock::time_point> quiet_until_;  // by the alert's hash
  std::jthread worker_;                                                  // last: it uses the others
};

}  // namespace weir::hub
