#include "jobs/queue.h"

#include "base/clock.h"
#include "state/times.h"

namespace weir::jobs {
namespace {

constexpr int kJobsKept = 200;  // of each source
constexpr int kMostWaiting = 1000;
// A scan that kills the server must not do so for ever.
constexpr int kMostStarts = 3;

const char* ModeOf(const JobOrder& order) { return order.is_incremental ? "incremental" : "full"; }

Result<Json> JobAsJson(const Json& row, bool with_objects) {
  WEIR_ASSIGN_OR_RETURN(const Json request, ParseJson(row["request"].text()));
  WEIR_ASSIGN_OR_RETURN(const Json report,
                        row["report"].is_null() ? Json() : ParseJson(row["report"].text()));
  Json job = Json::Object({{"job_id", row["id"]}});
  for (const char* key : {"source", "mode", "trigger", "status", "error"}) job.Add(key, row[key]);
  job.Add("include", request["include"]);
  job.Add("subjects", request["subjects"]);
  job.Add("createdAt", state::TimeOf(row["created_at"]));
  job.Add("startedAt", state::TimeOf(row["started_at"]));
  job.Add("finishedAt", state::TimeOf(row["finished_at"]));
  job.Add("progress", Json::Object({{"done", row["done"]}, {"expected", row["expected"]}}));
  for (const char* key : {"commit", "branch", "summary"}) job.Add(key, report[key]);
  if (!with_objects) return job;
  for (const char* key : {"objects", "errors", "warnings"}) {
    job.Add(key, report[key].is_array() ? report[key] : Json::Array());
  }
  return job;
}

}  // namespace

Result<int64_t> JobQueue::Add(const JobOrder& order) {
  const Json request =
      Json::Object({{"include", StringList(order.within)}, {"subjects", StringList(order.named)}});
  int64_t id = 0;
  WEIR_RETURN_IF_ERROR(state_.Transaction([&]() -> Status {
    WEIR_ASSIGN_OR_RETURN(
        auto rows,
        state_.Rows("SELECT count(*) AS waiting, max(id) FILTER (WHERE mode = ? AND request = ?) "
                    "AS id FROM jobs WHERE status = 'queued' AND source = ?",
                    {ModeOf(order), request, order.source}));
    if (rows.front()["id"].is_null()) {
      if (rows.front()["waiting"].AsInt() >= kMostWaiting) {
        return Fail(ErrorKind::kConflict, "{} has {} jobs waiting", order.source, kMostWaiting);
      }
      WEIR_ASSIGN_OR_RETURN(
          rows, state_.Rows("INSERT INTO jobs (source, mode, trigger, request, created_at) "
                            "VALUES (?, ?, ?, ?, ?) RETURNING id",
                            {order.source, ModeOf(order), order.trigger, request, NowMillis()}));
    }
    id = rows.front()["id"].AsInt().value_or(0);
    return {};
  }));
  return id;
}

Status JobQueue::AddIfDue(const JobOrder& order, const Cron& cron, int64_t now_seconds) {
  const auto last_time = [&]() -> Result<std::optional<int64_t>> {
    WEIR_ASSIGN_OR_RETURN(
        const auto rows,
        state_.Rows("SELECT last_at / 1000 AS seconds FROM schedules WHERE source = ? AND mode = ?",
                    {order.source, ModeOf(order)}));
    return rows.empty() ? std::nullopt : rows.front()["seconds"].AsInt();
  };
  WEIR_ASSIGN_OR_RETURN(const std::optional<int64_t> last, last_time());
  if (last && cron.Next(*last) > now_seconds) return {};
  return state_.Transaction([&]() -> Status {
    WEIR_ASSIGN_OR_RETURN(const std::optional<int64_t> still, last_time());
    if (still != last) return {};  // another process was quicker
    WEIR_RETURN_IF_ERROR(state_.Run("INSERT OR REPLACE INTO schedules VALUES (?, ?, ?)",
                                    {order.source, ModeOf(order), now_seconds * 1000}));
    if (last) WEIR_RETURN_IF_ERROR(Add(order));
    return {};
  });
}

Result<std::vector<std::string>> JobQueue::BusySources() {
  WEIR_ASSIGN_OR_RETURN(const auto rows,
                        state_.Rows("SELECT source FROM jobs WHERE status IN ('queued', 'running') "
                                    "GROUP BY source ORDER BY min(id)"));
  std::vector<std::string> sources;
  sources.reserve(rows.size());
  for (const Json& row : rows) sources.push_back(row["source"].text());
  return sources;
}

Result<std::optional<Job>> JobQueue::Start(const std::string& source) {
  WEIR_RETURN_IF_ERROR(state_.Run(
      "UPDATE jobs SET status = 'failed', finished_at = ?, error = 'the server died each time that "
      "it ran this job' WHERE source = ? AND status = 'running' AND attempts >= ?",
      {NowMillis(), source, kMostStarts}));
  WEIR_ASSIGN_OR_RETURN(
      const auto rows,
      state_.Rows("UPDATE jobs SET status = 'running', attempts = attempts + 1, started_at = ?, "
                  "done = 0, expected = 0 WHERE id = (SELECT min(id) FROM jobs WHERE source = ? "
                  "AND status IN ('queued', 'running')) RETURNING *",
                  {NowMillis(), source}));
  if (rows.empty()) return std::nullopt;
  const Json& row = rows.front();
  WEIR_ASSIGN_OR_RETURN(const Json request, ParseJson(row["request"].text()));
  return Job{row["id"].AsInt().value_or(0),
             {source, row["mode"].text() == "incremental", row["trigger"].text(),
              TextsOf(request["include"]), TextsOf(request["subjects"])}};
}

Status JobQueue::Advance(int64_t id, size_t done, size_t expected) {
  WEIR_RETURN_IF_ERROR(
      state_.Run("UPDATE jobs SET done = ?, expected = ? WHERE id = ?", {done, expected, id}));
  return {};
}

Status JobQueue::Finish(int64_t id, std::string_view status, std::string_view error,
                        const Json& report) {
  WEIR_RETURN_IF_ERROR(
      state_.Run("UPDATE jobs SET status = ?, error = ?, report = ?, finished_at = ? WHERE id = ?",
                 {status, TextOrNull(error), report, NowMillis(), id}));
  WEIR_RETURN_IF_ERROR(state_.Run(
      "DELETE FROM jobs WHERE id IN (SELECT id FROM jobs WHERE finished_at IS NOT NULL AND "
      "source = (SELECT source FROM jobs WHERE id = ?) ORDER BY id DESC LIMIT -1 OFFSET ?)",
      {id, kJobsKept}));
  return {};
}

Status JobQueue::PutBack(int64_t id) {
  WEIR_RETURN_IF_ERROR(
      state_.Run("UPDATE jobs SET status = 'queued', attempts = attempts - 1 WHERE id = ?", {id}));
  return {};
}

Result<Json> JobQueue::Describe(int64_t id) {
  WEIR_ASSIGN_OR_RETURN(const auto rows, state_.Rows("SELECT * FROM jobs WHERE id = ?", {id}));
  if (rows.empty()) return Fail(ErrorKind::kNotFound, "there is no job {}", id);
  return JobAsJson(rows.front(), /*with_objects=*/true);
}

Result<Json> JobQueue::Recent(const std::string& source, size_t most) {
  WEIR_ASSIGN_OR_RETURN(
      const auto rows,
      state_.Rows("SELECT * FROM jobs WHERE ? IN ('', source) ORDER BY id DESC LIMIT ?",
                  {source, most}));
  Json jobs = Json::Array();
  for (const Json& row : rows) {
    WEIR_ASSIGN_OR_RETURN(Json job, JobAsJson(row, /*with_objects=*/false));
    jobs.Push(std::move(job));
  }
  return jobs;
}

}  // namespace weir::jobs
