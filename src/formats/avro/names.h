#pragma once

#include <map>
#include <string>
#include <string_view>

#include "base/json.h"
#include "schema/schema.h"

namespace weir::avro {

// By name: "int".
const std::map<std::string_view, TypePtr>& Primitives();
const TypePtr* FindPrimitive(std::string_view name);
bool IsNamedKind(std::string_view kind);  // record, error, enum or fixed

// As in Avro's Java library, letters beyond ASCII pass.
bool IsName(std::string_view name);
// `name`, with _ for each character that the specification does not allow.
std::string MakeName(std::string_view name);

// "a.b" for "a.b.c".
std::string_view NamespaceOf(std::string_view full_name);
// The full name that `name` has in the namespace `space`.
std::string Qualify(std::string_view name, std::string_view space);
// The full name of a record, an enum or a fixed that is defined in `space`.
std::string DefinedName(const Json& definition, std::string_view space);

}  // namespace weir::avro
