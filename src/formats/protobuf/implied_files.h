#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace weir::protobuf {

// The text of a file that a registry's clients import without a reference to it. Unlike a
// BundledFile it gives way to the user's own. Ids depend on these: they must never change.
std::optional<std::string> ImpliedFile(std::string_view path);

}  // namespace weir::protobuf
