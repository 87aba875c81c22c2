// Strict reading of a contract's mappings. A key whose value is null counts as absent.
#pragma once

#include <array>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/json.h"
#include "base/result.h"
#include "contract/number.h"

namespace weir::fields {

using Words = std::span<const std::string_view>;

// Weir's own custom properties.
inline constexpr std::array<std::string_view, 3> kOurs = {"onFail", "maxFailedPercent", "protect"};

// The one of kOurs that `name` is, or looks like a slip for.
std::optional<std::string_view> OursLike(std::string_view name);

// `what` names the mapping: "a property".
Status AllowOnly(const Json& mapping, std::string_view what, std::initializer_list<Words> keys);

// Empty if absent. A number counts as its digits, as in `version: 1.0`.
Result<std::string> Text(const Json& mapping, std::string_view key);
Result<std::string> RequiredText(const Json& mapping, std::string_view key, std::string_view what);
Result<std::optional<bool>> Flag(const Json& mapping, std::string_view key);
Result<std::span<const Json>> List(const Json& mapping, std::string_view key);

// In these, `name` is what the error calls the value.
Result<int> Count(const Json& value, std::string_view name);
Result<Number> Decimal(const Json& value, std::string_view name);
// The value's position in `words`.
Result<size_t> Choice(const Json& value, std::string_view name, Words words);

}  // namespace weir::fields
