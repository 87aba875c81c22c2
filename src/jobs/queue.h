// Scans that wait, run or are done. They are kept in the state, so a restart loses none.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "config/cron.h"
#include "state/database.h"

namespace weir::jobs {

struct JobOrder {
  std::string source;
  bool is_incremental = false;
  std::string trigger;              // "schedule", "api" or "event"
  std::vector<std::string> within;  // patterns that narrow the source's own
  std::vector<std::string> named;   // subjects; if there are any, only these
};

struct Job {
  int64_t id = 0;
  JobOrder order;
};

// Safe from any thread.
class JobQueue {
 public:
  explicit JobQueue(state::Database& state) : state_(state) {}

  // The job's id; that of an equal one if it is still waiting.
  Result<int64_t> Add(const JobOrder& order);
  // Adds it if `cron` has come since the last time. Several that were missed make one job.
  Status AddIfDue(const JobOrder& order, const Cron& cron, int64_t now_seconds);

  // Those that have unfinished jobs, the longest waiting first.
  Result<std::vector<std::string>> BusySources();
  // The source's oldest unfinished job, now running. The caller holds the source's lock, so one
  // that was running already has lost its process, and starts again.
  Result<std::optional<Job>> Start(const std::string& source);
  Status Advance(int64_t id, size_t done, size_t expected);
  // `report` is null if it has failed.
  Status Finish(int64_t id, std::string_view status, std::string_view error, const Json& report);
  // For a job that is given up for a shutdown.
  Status PutBack(int64_t id);

  // As docs/jobs.md describes it. kNotFound if there is no such job.
  Result<Json> Describe(int64_t id);
  // The newest first, without their lists of objects. An empty `source` is any.
  Result<Json> Recent(const std::string& source, size_t most);

 private:
  state::Database& state_;
};

}  // namespace weir::jobs
