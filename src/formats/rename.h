#pragma once

#include "formats/formats.h"
#include "formats/name_style.h"
#include "schema/rewrite.h"

namespace weir {

// `schema` with each field named in `style`, and each table too if `target` has tables' names. No
// two get one name, defaults and keys follow, and the old name goes where `target` has a
// place for it or else will report it as lost. An expression that uses an old name is lost.
Result<Rewritten> Rename(const Schema& schema, NameStyle style, SchemaFormat target);

}  // namespace weir
