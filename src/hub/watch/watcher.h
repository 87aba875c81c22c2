// The server's background work on sources: schedules, jobs, linked schemas and alerts.
#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <set>
#include <thread>
#include <vector>

#include "hub/registry/registry.h"
#include "jobs/queue.h"

namespace weir::hub {

// Safe from any thread. A job that is running when it is destroyed goes back into the queue.
class Watcher {
 public:
  struct Options {
    bool follows_schedules = true;  // and looks at links; of several replicas, one should
    std::function<void(const std::string&)> warn;
  };

  Watcher(Registry& registry, state::Database& state, Options options);
  ~Watcher();

  // The job, as JobQueue describes it.
  Result<Json> Order(const jobs::JobOrder& order);

 private:
  // Runs `step` until it is told to stop: at once if it has done something, and else after a pause.
  void Repeat(const std::stop_token& stop, const std::function<Result<bool>()>& step);
  Result<Config> CurrentConfig();
  Status QueueDueJobs();
  Result<bool> RunAnyJob(const std::stop_token& stop);
  Result<bool> RunJobOf(const std::string& source, const std::stop_token& stop);
  Status Run(const jobs::Job& job, const std::stop_token& stop);
  Status NoteLinks(bool after_job);
  Status SendAlerts();

  Registry& registry_;
  state::Database& state_;
  const Options options_;

  std::mutex mutex_;
  std::condition_variable_any wake_;
  uint64_t wakings_ = 0;
  std::set<std::string> scanning_;
  std::pair<std::string, Config> config_;  // with its commit

  std::mutex links_mutex_;
  std::string links_commit_;
  std::chrono::steady_clock::time_point links_rest_until_;

  std::vector<std::jthread> threads_;  // last: they use the others
};

}  // namespace weir::hub
