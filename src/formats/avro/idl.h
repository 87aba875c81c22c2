// Avro IDL, in the protocol and the schema syntax of 1.12.
#pragma once

#include <string_view>

#include "base/json.h"
#include "base/result.h"

namespace weir::avro {

// By its first words. JSON, YAML, GraphQL and Protobuf start otherwise.
bool StartsLikeIdl(std::string_view text);

// As a protocol's JSON, in which a name may be used before it is defined. There are two further
// members: `imports`, a list of paths, and `schema`, the main schema if there is one.
Result<Json> ParseIdl(std::string_view text);

}  // namespace weir::avro
