#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/result.h"

namespace weir::hub {

struct AlertRequest {
  std::filesystem::path report;
  std::filesystem::path store;
  std::filesystem::path config;       // in place of the store's weir.yaml
  std::vector<std::string> channels;  // empty for all
  std::string link;
  bool dry_run = false;  // expands no variable and connects nowhere
};

struct Delivery {
  std::string channel;
  std::string type;
  size_t findings = 0;  // with none, nothing is sent
  std::optional<Error> failure;
};

// One for each channel, in the order of weir.yaml. A channel that fails does not stop the others.
Result<std::vector<Delivery>> SendAlerts(const AlertRequest& request);

}  // namespace weir::hub
