#pragma once

#include "base/json.h"
#include "base/result.h"

namespace weir {

struct AlertSettings {};

// `root` is all of weir.yaml.
Result<AlertSettings> ParseAlertSettings(const Json& root);

}  // namespace weir
