// The `server:` section as it is now, so that a token is revoked without a restart.
#pragma once

#include <atomic>
#include <filesystem>
#include <memory>
#include <thread>

#include "hub/registry/registry.h"
#include "server/front.h"

namespace weir::server {

class LiveSettings {
 public:
  // They are those of `file`, or if that is empty of the store, and go to `doorkeeper`.
  LiveSettings(hub::Registry& registry, std::filesystem::path file, Doorkeeper& doorkeeper)
      : registry_(registry), file_(std::move(file)), doorkeeper_(doorkeeper) {}

  // Reads them, and again every second. Later ones that are wrong are logged, and the last good
  // ones stay.
  Status Follow(Log log);

  ServerSettings Get() const { return *settings_.load(); }
  bool is_current() const { return is_current_; }

 private:
  Result<Config> Read() const;
  Status Refresh();

  hub::Registry& registry_;
  const std::filesystem::path file_;
  Doorkeeper& doorkeeper_;
  std::atomic<std::shared_ptr<const ServerSettings>> settings_;
  std::atomic<bool> is_current_ = true;
  std::jthread follower_;  // last: it uses the others
};

}  // namespace weir::server
