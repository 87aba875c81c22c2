// `weir serve`: one store behind the API and Confluent's protocol.
#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "hub/registry/registry.h"
#include "server/front.h"

namespace weir::server {

struct ServeOptions {
  hub::RegistryOptions registry;
  ListenerOptions listener;      // its limits come from the settings
  std::filesystem::path config;  // whose `server:` counts, in place of the store's
  bool log_requests = false;
  bool follows_schedules = true;
  Log log;
  std::function<void(const std::string& url)> ready;
};

// Returns once SIGTERM or SIGINT has come and all that had begun is done.
Status Serve(ServeOptions options);

}  // namespace weir::server
