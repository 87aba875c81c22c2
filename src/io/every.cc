#include "io/every.h"

#include <condition_variable>
#include <mutex>

namespace weir {

std::jthread Every(std::chrono::milliseconds pause, std::function<void()> step) {
  return std::jthread([pause, work = std::move(step)](const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any alarm;
    while (!alarm.wait_for(lock, stop, pause, [&] { return stop.stop_requested(); })) work();
  });
}

}  // namespace weir
