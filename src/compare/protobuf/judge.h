// Compatibility between two .proto files: a schema registry's rules, and what those let through
// although a reader loses data by it.
#pragma once

#include "compare/common/judge.h"

namespace weir::protobuf {

Judge MakeJudge();

}  // namespace weir::protobuf
