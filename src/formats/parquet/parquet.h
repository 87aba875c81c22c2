// The schema in a Parquet file's footer.
#pragma once

#include <string_view>

#include "formats/common/reading.h"
#include "formats/common/writing.h"

namespace weir::parquet {

// `file` may be of any size: only its footer is touched.
Result<Reading> Read(std::string_view file);

// The text is the bytes of a file without rows.
Result<Conversion> Write(const Schema& schema);

}  // namespace weir::parquet
