// What is written for the types that Protobuf lacks, or cannot put where they are.
#pragma once

#include <string>
#include <string_view>

#include "schema/schema.h"

namespace weir::protobuf {

// The keyword or well-known type that holds a scalar's values. It is the one that the source used,
// if that was Protobuf: `source_type` is then the field's, and otherwise empty.
std::string ScalarName(const Type& scalar, std::string_view source_type);
// What such a name is read as.
TypePtr MeaningOf(std::string_view name);

bool IsMapKey(const Type& type);

// A message whose one field holds a list, a map or a root.
Type Wrapper(const TypePtr& type);
// A message with a field for each branch.
Type Choice(const UnionType& choice);
// A message of key and value.
Type Entry(const MapType& map);

}  // namespace weir::protobuf
