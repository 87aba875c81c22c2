// How types and paths are spelt in every report. Users' scripts depend on both.
#pragma once

#include <string>
#include <string_view>

#include "schema/schema.h"

namespace weir {

// "int64", "decimal(9,2)", "timestamptz", "struct".
std::string TypeName(const Type& type);
// The same with what tells it from others of that name: "timestamptz(millis)", "string(80)".
std::string DetailedTypeName(const Type& type, const Constraints& constraints = {});
std::string_view UnitName(TimeUnit unit);

// "c" for "a.b.c".
std::string_view ShortName(std::string_view full_name);
// What a union's branch goes by: its short name, or else the first word of its TypeName.
std::string BranchName(const Type& branch);

// The root's path is empty. A name that holds . [ { or ` is back-quoted.
std::string FieldPath(std::string_view parent, std::string_view name);  // a.b
std::string ElementPath(std::string_view list);                         // a[]
std::string ValuePath(std::string_view map);                            // a{}
std::string KeyPath(std::string_view map);                              // a{key}

}  // namespace weir
