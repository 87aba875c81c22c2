// How to reach a Confluent-style schema registry, which may be a source or a region.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/result.h"
#include "config/section.h"

namespace weir {

// Texts may hold `${NAME}`: see variables.h.
struct RegistrySettings {
  std::string url;
  std::string user;
  std::string password;
  std::string token;  // a bearer token, instead of the two above
  std::map<std::string, std::string> headers;
  std::string ca_file;
  int timeout_seconds = 60;
  int attempts = 4;

  // The store's context that stands for the registry's default one; its context `.x` is then the
  // store's `<context>.x`. If empty, contexts are called the same on both sides.
  std::string context;
  std::vector<std::string> exclude;  // globs of the registry's subjects that are not Weir's concern

  bool operator==(const RegistrySettings&) const = default;
};

// Reads the keys that stand for those members, and leaves the section's others alone.
Result<RegistrySettings> ReadRegistrySettings(const Section& section);

// `url`, checked as far as it can be before the variables are known. Errors do not quote it.
Result<std::string> ReadHttpUrl(const Section& section);

// Fails unless a registry could have a context of that name.
Status CheckContextName(std::string_view name);

}  // namespace weir
