#pragma once

#include <optional>
#include <string_view>

#include "formats/common/reading.h"
#include "formats/sql/dialect.h"

namespace weir::sql {

// The tables that the script leaves behind. Without a dialect, it is guessed.
Result<Reading> Read(std::string_view script, std::optional<Dialect> dialect);

}  // namespace weir::sql
