// As much of RFC 3986 (URIs) and RFC 6901 (JSON Pointer) as references need.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace weir::jsonschema {

struct UriParts {
  std::string_view address;
  std::string_view fragment;  // without the #
};
UriParts SplitFragment(std::string_view uri);

bool HasScheme(std::string_view uri);
// Neither has a fragment. `base` may itself be relative, and the result then keeps leading "../".
std::string ResolveUri(std::string_view base, std::string_view reference);

std::string PercentDecode(std::string_view text);
// {"a/b", "c"} for "/a~1b/c".
std::vector<std::string> PointerTokens(std::string_view pointer);

// "orders" for "https://example.com/orders.schema.json".
std::string_view FileStem(std::string_view path);

// "#/$defs/name", escaped, and its inverse.
std::string DefinitionUri(std::string_view name);
std::optional<std::string> DefinitionName(std::string_view uri);

}  // namespace weir::jsonschema
