#include "data/scan.h"

#include <condition_variable>
#include <map>
#include <mutex>
#include <thread>

#include "data/or_throw.h"

namespace weir::data {
namespace {

constexpr std::string_view kUnexpected = "could not go on";

// Lets numbered continuations through in order. Every number must come, if only with an error.
class Turnstile {
 public:
  Status Pass(int64_t number, Result<Continuation> step) {
    std::unique_lock lock(mutex_);
    turn_.wait(lock, [&] { return next_ == number; });
    Status status = Catching(kUnexpected, [&] {
      return step.and_then([](Continuation& run) { return run ? run() : Status(); });
    });
    ++next_;
    turn_.notify_all();
    return status;
  }

 private:
  std::mutex mutex_;
  std::condition_variable turn_;
  int64_t next_ = 0;
};

Status ForEachPart(const Source& source, const Pass& pass, const Pace& pace,
                   const std::function<Status(int thread, int64_t number, const Part&)>& visit) {
  NextPart next_part = source.Start(pass, pace.threads);
  int64_t count = 0;
  return RunTasks(pace.threads, [&]() -> Result<Task> {
    WEIR_ASSIGN_OR_RETURN(std::optional<Part> next, next_part());
    if (!next) return Task();
    pace.progress(pass.stage, next->done);
    return [&visit, number = count++, part = *std::move(next)](int thread) {
      return visit(thread, number, part);
    };
  });
}

}  // namespace

Status RunTasks(int threads, const std::function<Result<Task>()>& next) {
  std::mutex mutex;
  int64_t started = 0;
  bool finished = false;
  std::map<int64_t, Error> errors;
  const auto work = [&](int thread) {
    std::unique_lock lock(mutex);
    while (!finished && errors.empty()) {
      const int64_t number = started++;
      Result<Task> task = Catching(kUnexpected, next);
      if (!task) errors.emplace(number, task.error());
      finished = !task || !*task;
      if (finished) return;
      lock.unlock();
      const Status status = Catching(kUnexpected, [&] { return (*task)(thread); });
      lock.lock();
      if (!status) errors.emplace(number, status.error());
    }
  };
  {
    std::vector<std::jthread> others;
    for (int thread = 1; thread < threads; ++thread) others.emplace_back(work, thread);
    work(0);
  }
  if (errors.empty()) return {};
  return std::unexpected(errors.begin()->second);
}

Status Scan(const Source& source, const Pass& pass, const Pace& pace,
            const std::function<Status(int thread, const Batch&)>& visit) {
  return ForEachPart(source, pass, pace, [&](int thread, int64_t, const Part& part) {
    return part.decode([&](const Batch& batch) { return visit(thread, batch); });
  });
}

Status ScanInOrder(const Source& source, std::string_view stage, const Pace& pace,
                   const std::function<Result<Continuation>(int thread, const Batch&)>& prepare) {
  Turnstile turnstile;
  const auto visit = [&](int thread, int64_t number, const Part& part) {
    return turnstile.Pass(number, Catching(kUnexpected, [&]() -> Result<Continuation> {
                            Continuation step;
                            WEIR_RETURN_IF_ERROR(part.decode([&](const Batch& batch) -> Status {
                              WEIR_ASSIGN_OR_RETURN(step, prepare(thread, batch));
                              return {};
                            }));
                            return step;
                          }));
  };
  return ForEachPart(source, {.stage = stage, .in_order = true}, pace, visit);
}

}  // namespace weir::data
