#pragma once

#include <string>

namespace weir::bigquery {

// `name`, or else the nearest that every kind of table allows: letters, digits and underscores,
// no digit first, no reserved prefix, and 300 characters at most.
std::string LegalName(const std::string& name);

// The first `count` characters of UTF-8.
std::string FirstCharacters(const std::string& text, size_t count);

}  // namespace weir::bigquery
