#pragma once

#include <string>

#include "formats/common/table_fit.h"
#include "formats/common/writing.h"
#include "schema/schema.h"

namespace weir::spark {

// A StructType, with stand-ins for another format's types that Delta lacks.
Result<Conversion> Write(const Schema& schema);

// As SQL spells it, "map<string,bigint>", for a type that FitToTable made. A scalar that Spark
// lacks is spelt as its stand-in.
std::string SqlTypeName(const Type& type);

}  // namespace weir::spark
