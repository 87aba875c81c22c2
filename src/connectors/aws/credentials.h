#pragma once

#include <string>

#include "connectors/common/access.h"

namespace weir::connectors::aws {

struct Credentials {
  std::string key_id;
  std::string secret;
  std::string session_token;

  bool operator==(const Credentials&) const = default;
};

// From the settings, else the AWS_* variables, else the shared credentials file; never from two of
// them, and never over the network. An untrusted source has only its settings.
Result<Credentials> FindCredentials(const Access& access);

}  // namespace weir::connectors::aws
