#pragma once

#include <string>
#include <string_view>

#include "base/json.h"
#include "base/result.h"

namespace weir::hub {

// The YAML file `text` with `entry` at the end of its top-level list `key`, which is made if need
// be. Comments stay; kConflict if the file is so laid out that they cannot.
Result<std::string> AppendToYamlList(std::string_view text, std::string_view key,
                                     const Json& entry);

}  // namespace weir::hub
