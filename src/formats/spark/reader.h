// Spark's StructType JSON, which is also Delta's. The JNI library links this: keep it light.
//
// A field's metadata is in Field::attributes, but for what the model holds: `comment` (doc),
// `parquet.field.id` (id), `weir.tags` and a string's `__CHAR_VARCHAR_TYPE_STRING` (constraints).
// Field::source_type is the JSON's word: "long", "decimal(9,2)", "varchar(8)", "array".
#pragma once

#include <string_view>

#include "base/json.h"
#include "formats/common/reading.h"
#include "schema/schema.h"

namespace weir::spark {

inline constexpr std::string_view kCharVarcharKey = "__CHAR_VARCHAR_TYPE_STRING";
inline constexpr std::string_view kColumnMappingIdKey = "delta.columnMapping.id";
inline constexpr std::string_view kParquetIdKey = "parquet.field.id";
inline constexpr std::string_view kTagsKey = "weir.tags";

// A bare StructType, as UTF-8. Its root is a struct, and it holds no reference or union.
Result<Schema> ReadStructType(std::string_view text);

// A StructType, a Unity Catalog table description, or a Delta commit: one action, or a list.
Result<Reading> Read(const Json& document);

bool IsDeltaAction(const Json& json);

// Whether Spark has an interval of that range, such as "day to second".
bool IsIntervalRange(std::string_view range);

}  // namespace weir::spark
