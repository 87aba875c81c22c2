#pragma once

#include <span>
#include <string>
#include <vector>

#include "formats/common/writing.h"
#include "formats/sql/dialect.h"

namespace weir::sql {

enum class NameRole { kSchema, kTable, kColumn, kMember };

// The name itself, if the dialect takes it in quotes and stores it unchanged; else one that it
// does.
std::string LegalName(std::string_view name, NameRole role, Dialect dialect);

// A legal name that `taken` did not have. Names in different `scope`s do not collide.
std::string ClaimName(std::string_view name, NameRole role, Dialect dialect, UniqueNames& taken,
                      const std::string& scope = "");

// Legal and distinct names for the fields. One that is legal as it is has the first claim.
std::vector<std::string> LegalNames(std::span<const Field> fields, NameRole role, Dialect dialect);

// The first `count` characters of the text, or bytes if `in_bytes`, never ending in half of one.
std::string_view Shortened(std::string_view text, size_t count, bool in_bytes = false);

}  // namespace weir::sql
