// What the SOURCE of `weir import` stands for.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "config/registry.h"

namespace weir::hub {

struct RegistrySource {
  std::string name;      // for people: its name in weir.yaml, or else `location`
  std::string location;  // its URL without any secret
  RegistrySettings settings;
};

// `source` is a name in weir.yaml, a URL or a path; a path gives nothing. No error quotes a URL.
Result<std::optional<RegistrySource>> FindRegistrySource(const std::string& source,
                                                         const std::filesystem::path& store);

}  // namespace weir::hub
