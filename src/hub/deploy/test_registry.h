#pragma once

#include <string>
#include <string_view>

#include "base/json.h"
#include "base/result.h"
#include "config/registry.h"
#include "net/url.h"

namespace weir::hub {

// Where requests for `registry` go, once its variables are expanded; it has no user or password.
// Redirects never leave that origin, so an allow-list need check nothing else.
Result<net::Url> RegistryAddress(const RegistrySettings& registry,
                                 std::string_view variable_prefix = "");

// Reads a little of the registry, with one try of at most ten seconds for each request. Gives
// {reachable, error, mode, compatibilityLevel, milliseconds}, with null for what is not known.
Json TestRegistry(const RegistrySettings& registry, std::string_view variable_prefix = "");

}  // namespace weir::hub
