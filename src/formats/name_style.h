// Names respelt in one style, in any script.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace weir {

enum class NameStyle { kSnakeCase, kCamelCase, kPascalCase, kLower, kUpper };

// As --naming spells them, in the order of NameStyle.
std::vector<std::string> NameStyleNames();
std::optional<NameStyle> ParseNameStyle(std::string_view name);

// Words end at white space, _ and -, and where the case turns: "HTTPStatus", "userIDs". Underscores
// at either end stay, since they often mark a system's own field. `name` is UTF-8.
std::string InStyle(const std::string& name, NameStyle style);

}  // namespace weir
