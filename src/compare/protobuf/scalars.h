// What becomes of one scalar when it is decoded as another. An enum is a scalar here.
#pragma once

#include <string>
#include <string_view>

#include "base/json.h"
#include "compare/protobuf/file_index.h"

namespace weir::protobuf {

// A field, or a map's key or value.
struct Scalar {
  const Json& json;
  const Declared* constants;  // if it is an enum

  const std::string& keyword() const { return json["type"].text(); }
  bool is_text() const { return keyword() == "string" || keyword() == "bytes"; }
};

bool AreEncodedAlike(Scalar a, Scalar b);
// Whether each number of the writer's is the same number to the reader. They are encoded alike.
bool HoldsAllOf(Scalar reader, Scalar writer);

// What a field that is not set stands for, in a form that compares across alike types.
std::string DefaultValue(Scalar field);
// The same, for messages.
std::string DefaultText(Scalar field);

}  // namespace weir::protobuf
