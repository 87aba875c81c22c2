#pragma once

#include <chrono>
#include <mutex>
#include <string>
#include <unordered_map>

namespace weir::server {

// A bucket for each caller, which holds one second's requests. Safe from any thread.
class RateLimiter {
 public:
  // Counts the request, unless it is one too many.
  bool Allow(const std::string& caller, int64_t per_second);

 private:
  std::mutex mutex_;
  std::unordered_map<std::string, std::chrono::steady_clock::time_point> full_at_;
  size_t prune_at_ = 1024;
};

}  // namespace weir::server
