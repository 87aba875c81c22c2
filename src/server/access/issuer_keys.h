// An OIDC issuer's signing keys, found by discovery and fetched again as they rotate.
#pragma once

#include <chrono>
#include <memory>
#include <mutex>
#include <vector>

#include "config/server.h"
#include "server/access/jwt.h"

namespace weir::server {

// Keys that came in the clear could be anybody's.
Status RequireHttpsOffLoopback(std::string_view url);

// Safe from any thread.
class IssuerKeys {
 public:
  explicit IssuerKeys(const OidcSettings& settings)
      : issuer_(settings.issuer), ca_file_(settings.ca_file) {}

  // Whether one of the issuer's keys signed `token`. It may ask the issuer, and fails only if that
  // has never answered: after that the last keys serve until it answers again.
  Result<bool> Signed(const Jwt& token);

 private:
  using Clock = std::chrono::steady_clock;
  using Keys = std::shared_ptr<const std::vector<SigningKey>>;

  // Asks the issuer, unless the last attempt was within `max_age`.
  Result<Keys> NoOlderThan(Clock::duration max_age);
  Result<Keys> Fetch() const;

  const std::string issuer_;
  const std::string ca_file_;
  std::mutex fetching_;  // taken before mutex_
  std::mutex mutex_;
  Result<Keys> keys_;
  std::optional<Clock::time_point> asked_at_;
};

}  // namespace weir::server
