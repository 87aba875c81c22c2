// Callers who bring a JWT from the organisation's identity provider.
#pragma once

#include <chrono>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>

#include "server/access/issuer_keys.h"
#include "server/http/message.h"

namespace weir::server {

// Safe from any thread.
class Oidc {
 public:
  explicit Oidc(OidcSettings settings) : settings_(std::move(settings)), keys_(settings_) {}

  // The caller of a token that Verify accepted a short while ago. Never waits.
  std::optional<Caller> Recall(const std::string& hash);

  // May ask the issuer. kInvalid says why the token is refused; kIo, why that is not known.
  Result<Caller> Verify(std::string_view token, const std::string& hash);

 private:
  struct Verified {
    Caller caller;
    std::chrono::sys_seconds until;
  };

  const OidcSettings settings_;
  IssuerKeys keys_;
  std::mutex mutex_;
  std::unordered_map<std::string, Verified> verified_;  // by the token's hash
};

}  // namespace weir::server
