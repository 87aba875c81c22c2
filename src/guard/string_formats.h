#pragma once

#include <functional>
#include <string_view>

#include "base/result.h"

namespace weir {

using TextTest = std::move_only_function<bool(std::string_view)>;

// The test of a string's `format`, such as "email". An unknown one is an error.
Result<TextTest> CompileStringFormat(std::string_view format);

}  // namespace weir
