// A Parquet file ends in a FileMetaData, its length in four bytes, and "PAR1". Here that struct is
// JSON, with the names that parquet.thrift gives to members and to the values of enums.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "base/json.h"
#include "base/result.h"

namespace weir::parquet {

inline constexpr std::string_view kMagic = "PAR1";
inline constexpr std::string_view kEncryptedMagic = "PARE";

inline constexpr std::array<std::string_view, 5> kEdgeAlgorithms = {"SPHERICAL", "VINCENTY",
                                                                    "THOMAS", "ANDOYER", "KARNEY"};

// Its `schema` and `key_value_metadata`. Only the footer's bytes of `file` are touched.
Result<Json> ReadFooter(std::string_view file);

// A file without rows. `metadata` may be empty.
std::string WriteEmptyFile(Json schema, Json metadata);

}  // namespace weir::parquet
