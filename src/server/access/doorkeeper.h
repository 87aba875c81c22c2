// Who is calling, and whether they may.
#pragma once

#include <atomic>
#include <memory>

#include "server/access/rate_limiter.h"
#include "server/http/listener.h"

namespace weir::server {

// Safe from any thread, but for Configure, which one thread calls at a time.
class Doorkeeper {
 public:
  explicit Doorkeeper(bool on_loopback) : on_loopback_(on_loopback) {}

  // Must succeed once before Admit, and fails if that would leave a server off loopback open. Later
  // calls apply to the next request. Once a server has asked for credentials it always does, even
  // when the last token is removed.
  Status Configure(const ServerSettings& settings);

  // Finds the request's route and its caller: see Service::Admit.
  Admission Admit(const Router& router, Request& request, bool may_wait);

 private:
  struct Rules;

  std::optional<Response> RefuseCaller(const Rules& rules, const Caller& caller, Role needed);

  const bool on_loopback_;
  std::atomic<std::shared_ptr<const Rules>> rules_;
  RateLimiter rates_;
};

}  // namespace weir::server
