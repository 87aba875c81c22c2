// Input beyond these is refused quickly, with an error that names the limit.
#pragma once

#include <cstddef>

namespace weir {

inline constexpr size_t kMaxSchemaBytes = size_t{64} << 20;
inline constexpr size_t kMaxFields = 100'000;
inline constexpr size_t kMaxNesting = 200;

// One level of a schema takes up to four of JSON: fields, field, union, record.
inline constexpr size_t kMaxDocumentNesting = 4 * kMaxNesting + 16;

// How many values YAML aliases may add to a document.
inline constexpr size_t kMaxAliasedValues = 2'000'000;

}  // namespace weir
