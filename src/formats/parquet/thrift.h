// Thrift's compact protocol, to and from JSON, for structs that are described by tables.
//
// It is written here because a schema needs only a few small structs of a footer, and loading
// Arrow's and Thrift's shared libraries would cost several times a whole conversion.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "base/json.h"
#include "base/result.h"

namespace weir::parquet::thrift {

// The protocol's own codes.
enum class Wire : uint8_t {
  kStop,
  kBool,  // true, in a field's header
  kFalse,
  kByte,
  kI16,
  kI32,
  kI64,
  kDouble,
  kBinary,
  kList,
  kSet,
  kMap,
  kStruct,
  kUuid,
};

struct Member {
  int16_t id;
  std::string_view name;
  Wire wire;  // a list is one of structs
  std::span<const Member> members;
  std::span<const std::string_view> symbols;  // of an enum, by value
};

// The struct at the start of `bytes`, as an object. Members that are not described are skipped.
// An enum's value is its symbol, or else its number.
Result<Json> Decode(std::string_view bytes, std::span<const Member> members);

// `object` must be as Decode would give it.
std::string Encode(const Json& object, std::span<const Member> members);

}  // namespace weir::parquet::thrift
