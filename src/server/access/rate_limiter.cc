#include "server/access/rate_limiter.h"

#include <algorithm>

namespace weir::server {

bool RateLimiter::Allow(const std::string& caller, int64_t per_second) {
  constexpr std::chrono::nanoseconds kSecond = std::chrono::seconds(1);
  const auto now = std::chrono::steady_clock::now();
  const std::scoped_lock lock(mutex_);
  if (full_at_.size() >= prune_at_) {
    std::erase_if(full_at_, [&](const auto& bucket) { return bucket.second <= now; });
    prune_at_ = std::max(prune_at_, 2 * full_at_.size());
  }
  auto& full_at = full_at_[caller];
  const auto later = std::max(full_at, now) + kSecond / per_second;
  if (later > now + kSecond) return false;
  full_at = later;
  return true;
}

}  // namespace weir::server
