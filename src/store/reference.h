#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/result.h"

namespace weir::store {

inline constexpr std::string_view kDefaultContext = "default";

// `[:.context:]subject[@version]`. Without a version, or with `@latest`, it means the newest.
struct Reference {
  std::optional<std::string> context;
  std::string subject;
  std::optional<int> version;

  bool operator==(const Reference&) const = default;
};

// What a stored schema takes from another, as a registry has it.
struct Dependency {
  std::string name;  // as the schema wrote it: an import's path, a `$ref`, an Avro full name
  Reference target;  // with context and version

  bool operator==(const Dependency&) const = default;
};

// An `@` that is followed by anything but a number or `latest` is part of the name.
Result<Reference> ParseReference(std::string_view text);

// The same for a subject to write to, where a version is an error.
Result<Reference> ParseSubjectName(std::string_view text);

std::string ToString(const Reference& reference);

// The number that `digits` spell, if they do so without a sign or a leading zero.
std::optional<int> ParsePositive(std::string_view digits);

}  // namespace weir::store
