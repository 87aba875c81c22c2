// What a SOURCE stands for: a name in weir.yaml, a URL or a path.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "config/config.h"

namespace weir::hub {

// Nothing for a path that is not a folder of schema files. No error quotes a URL.
Result<std::optional<Source>> FindSource(const std::string& argument,
                                         const std::filesystem::path& store);

// kNotFound, with a suggestion, unless weir.yaml has it.
Result<Source> NamedSource(const Config& config, std::string_view name);

struct RegistrySource {
  std::string name;      // for people: its name in weir.yaml, or else `location`
  std::string location;  // its URL without any secret
  RegistrySettings settings;
};

// `source` is a registry.
Result<RegistrySource> AsRegistry(const Source& source);

}  // namespace weir::hub
