// The types that need no file, and what they mean in the model.
#pragma once

#include <map>
#include <optional>
#include <string_view>

#include "schema/schema.h"

namespace weir::protobuf {

// By keyword: "sint32".
const std::map<std::string_view, TypePtr>& Scalars();

struct WellKnown {
  std::string_view file;  // empty unless protoc comes with it
  TypePtr meaning;        // null if it is read as the message or enum that it is
};

// By full name. Null for any other type.
const WellKnown* FindWellKnown(std::string_view name);

// The definitions in a file that is often imported, but is not part of libprotobuf.
std::optional<std::string_view> BundledFile(std::string_view path);

// Whether the file is libprotobuf's or bundled.
bool IsBuiltIn(std::string_view path);

}  // namespace weir::protobuf
