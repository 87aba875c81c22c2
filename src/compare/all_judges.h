#pragma once

#include <span>
#include <string_view>

#include "compare/common/judge.h"

namespace weir {

std::span<const Judge> AllJudges();
// Null if the format has none.
const Judge* FindJudge(std::string_view format);

}  // namespace weir
