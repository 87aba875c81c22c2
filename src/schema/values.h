// The model's spelling of a value, such as a default. It is JSON:
//
//   decimal            "14.20"
//   binary, fixed      hexadecimal text
//   date, time         "2017-11-16", "22:31:08.123456"
//   timestamp          "2017-11-16T22:31:08.123456", and "+00:00" after an instant
//   struct, map        an object, by name or key
//   union              a value of one branch, without a wrapper
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/json.h"
#include "schema/schema.h"

namespace weir {

// Gives a scalar another spelling, or nothing if it is no value of the type.
using Respelling = std::optional<Json> (*)(const Type& type, const Json& scalar);

// `value` with each scalar respelt; nothing if it does not fit `field`. A union takes the first
// branch that fits. What lies beneath a reference is left as it is.
std::optional<Json> Respell(const Field& field, const Json& value, Respelling respelling);

// Of a second: 3, 6 or 9.
inline int FractionDigits(TimeUnit unit) { return 3 + 3 * static_cast<int>(unit); }

bool IsTemporal(const Type& type);
// A date, time or timestamp, from and to its count of days or units. Years run from 0 to 9999.
std::optional<std::string> TemporalText(const Type& type, int64_t count);
std::optional<int64_t> TemporalCount(const Type& type, std::string_view text);

// A decimal, from and to its unscaled value in big-endian two's complement, of up to 38 digits.
std::optional<std::string> DecimalText(std::string_view bytes, int scale);
// In `size` bytes, or else in as few as it needs.
std::optional<std::string> DecimalBytes(std::string_view text, int scale,
                                        std::optional<size_t> size);

}  // namespace weir
