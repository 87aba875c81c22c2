#pragma once

#include "base/json.h"
#include "base/result.h"

namespace weir {

struct ServerSettings {};

// `root` is all of weir.yaml.
Result<ServerSettings> ParseServerSettings(const Json& root);

}  // namespace weir
