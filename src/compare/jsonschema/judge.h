// Compatibility between two JSON Schemas: a schema registry's rules, and a search for a record that
// the writer allows and the reader refuses.
#pragma once

#include "compare/common/judge.h"

namespace weir::jsonschema {

Judge MakeJudge();

}  // namespace weir::jsonschema
