#include "hub/watch/watcher.h"

#include <ctime>

#include "hub/drift/ledger.h"
#include "hub/drift/links.h"
#include "hub/service/released.h"
#include "hub/watch/scan_job.h"
#include "jobs/outbox.h"
#include "store/lock.h"

namespace weir::hub {
namespace {

using SteadyClock = std::chrono::steady_clock;

constexpr int kScansAtOnce = 3;
constexpr std::chrono::milliseconds kPause{500};
constexpr std::chrono::milliseconds kProgressEvery{200};

}  // namespace

Watcher::Watcher(Registry& registry, state::Database& state, Options options)
    : registry_(registry), state_(state), options_(std::move(options)) {
  const auto every_pause = [this](Status (*step)(Watcher&)) {
    threads_.emplace_back([this, step](const std::stop_token& stop) {
      Repeat(stop, [&] { return step(*this).transform([] { return false; }); });
    });
  };
  // What an earlier run had queued is not waiting for a job of this one.
  std::ignore = jobs::Outbox(state_).Release(/*with_failed=*/true);
  every_pause([](Watcher& self) { return self.SendAlerts(); });
  if (options_.follows_schedules) {
    every_pause([](Watcher& self) { return self.QueueDueJobs(); });
    every_pause([](Watcher& self) { return self.NoteLinks(/*after_job=*/false); });
  }
  for (int i = 0; i < kScansAtOnce; ++i) {
    threads_.emplace_back(
        [this](const std::stop_token& stop) { Repeat(stop, [&] { return RunAnyJob(stop); }); });
  }
}

Watcher::~Watcher() {
  for (std::jthread& thread : threads_) thread.request_stop();
}

Result<Json> Watcher::Order(const jobs::JobOrder& order) {
  jobs::JobQueue queue(state_);
  WEIR_ASSIGN_OR_RETURN(const int64_t id, queue.Add(order));
  Result<Json> job = queue.Describe(id);
  const std::scoped_lock lock(mutex_);
  ++wakings_;
  wake_.notify_all();
  return job;
}

void Watcher::Repeat(const std::stop_token& stop, const std::function<Result<bool>()>& step) {
  std::string last_warning;
  std::unique_lock lock(mutex_);
  while (!stop.stop_requested()) {
    const uint64_t seen = wakings_;
    lock.unlock();
    const Result<bool> worked = step();
    const std::string warning = worked ? "" : worked.error().message;
    if (!warning.empty() && warning != last_warning) options_.warn(warning);
    last_warning = warning;
    lock.lock();
    if (!worked.value_or(false))
      wake_.wait_for(lock, stop, kPause, [&] { return wakings_ != seen; });
  }
}

Result<Config> Watcher::CurrentConfig() {
  WEIR_ASSIGN_OR_RETURN(const store::Store store, registry_.Current());
  const std::scoped_lock lock(mutex_);
  if (config_.first != store.commit()) {
    WEIR_ASSIGN_OR_RETURN(config_.second, ReleasedConfig(store));
    config_.first = store.commit();
  }
  return config_.second;
}

Status Watcher::QueueDueJobs() {
  WEIR_ASSIGN_OR_RETURN(const Config config, CurrentConfig());
  jobs::JobQueue queue(state_);
  for (const Source& source : config.deployment.sources) {
    for (const bool is_incremental : {false, true}) {
      const std::optional<Cron>& cron =
          is_incremental ? source.watch.incremental : source.watch.full;
      if (!cron) continue;
      WEIR_RETURN_IF_ERROR(
          queue.AddIfDue({source.name, is_incremental, "schedule"}, *cron, std::time(nullptr)));
    }
  }
  return {};
}

Result<bool> Watcher::RunAnyJob(const std::stop_token& stop) {
  WEIR_ASSIGN_OR_RETURN(const auto sources, jobs::JobQueue(state_).BusySources());
  for (const std::string& source : sources) {
    if (const std::scoped_lock lock(mutex_); !scanning_.insert(source).second) continue;
    Result<bool> ran = RunJobOf(source, stop);
    const std::scoped_lock lock(mutex_);
    scanning_.erase(source);
    if (ran != false) return ran;
  }
  return false;
}

Result<bool> Watcher::RunJobOf(const std::string& source, const std::stop_token& stop) {
  // Another server may share the state.
  const auto held =
      store::FileLock::AcquireSoon(Format("{}-{}.scan", state_.file().string(), source));
  if (!held && held.error().kind == ErrorKind::kConflict) return false;
  if (!held) return std::unexpected(held.error());
  WEIR_ASSIGN_OR_RETURN(const std::optional<jobs::Job> job, jobs::JobQueue(state_).Start(source));
  if (job) WEIR_RETURN_IF_ERROR(Run(*job, stop));
  return job.has_value();
}

Status Watcher::Run(const jobs::Job& job, const std::stop_token& stop) {
  jobs::JobQueue queue(state_);
  SteadyClock::time_point next_note;
  const auto progress = [&](size_t done, size_t expected) -> Status {
    if (stop.stop_requested()) return Fail(ErrorKind::kIo, "the server is stopping");
    if (SteadyClock::now() < next_note) return {};
    next_note = SteadyClock::now() + kProgressEvery;
    return queue.Advance(job.id, done, expected);
  };
  const Result<RecordedScan> scan = RunScanJob(registry_, state_, job.order, progress);
  if (!scan && stop.stop_requested()) return queue.PutBack(job.id);
  if (!scan) {
    options_.warn(Format("job {} has failed: {}", job.id, scan.error().message));
    return queue.Finish(job.id, "failed", scan.error().message, {});
  }
  const Discovery& found = scan->discovery;
  if (found.commit && options_.follows_schedules) {
    if (const Status noted = NoteLinks(true); !noted) options_.warn(noted.error().message);
  }
  WEIR_RETURN_IF_ERROR(jobs::Outbox(state_).Release());
  WEIR_RETURN_IF_ERROR(queue.Advance(job.id, found.objects.size(), found.objects.size()));
  if (found.is_refused) {
    return queue.Finish(job.id, "failed", "a registry is imported whole or not at all",
                        ScanReport(*scan));
  }
  return queue.Finish(job.id, found.is_whole() ? "succeeded" : "partial", "", ScanReport(*scan));
}

Status Watcher::NoteLinks(bool after_job) {
  // It reads the whole store, so on a busy server it takes at most a twentieth of a core.
  constexpr int kRestPerWork = 20;
  const std::scoped_lock turn(links_mutex_);
  const SteadyClock::time_point start = SteadyClock::now();
  if (!after_job && start < links_rest_until_) return {};
  WEIR_ASSIGN_OR_RETURN(const store::Store store, registry_.Current());
  if (store.commit() == links_commit_) return {};
  WEIR_ASSIGN_OR_RETURN(const Config config, ReleasedConfig(store));
  if (config.deployment.sources.empty() && config.alerts.channels.empty()) return {};
  const Result<std::vector<Drift>> links = CompareLinks(store);
  links_commit_ = store.commit();
  links_rest_until_ = start + ((SteadyClock::now() - start) * kRestPerWork);
  WEIR_RETURN_IF_ERROR(In("comparing linked schemas", links));
  WEIR_RETURN_IF_ERROR(NoteDrifts(state_, config.alerts, {"", *links, /*is_complete=*/true}));
  return after_job ? Status() : jobs::Outbox(state_).Release();
}

Status Watcher::SendAlerts() {
  WEIR_ASSIGN_OR_RETURN(const Config config, CurrentConfig());
  if (config.alerts.channels.empty()) return {};
  WEIR_ASSIGN_OR_RETURN(const auto failures, jobs::Outbox(state_).SendDue(config.alerts));
  for (const std::string& why : failures) options_.warn("an alert will be tried again: " + why);
  return {};
}

}  // namespace weir::hub
