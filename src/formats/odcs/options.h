// A property's logicalTypeOptions, as the model's constraints.
#pragma once

#include <string>

#include "base/json.h"
#include "formats/common/writing.h"
#include "formats/odcs/declaration.h"

namespace weir::odcs {

// The attribute that keeps the options which are no constraints, such as a date's format.
inline constexpr std::string_view kOptionsKey = "logicalTypeOptions";

// `field` has its type already.
Status ReadOptions(const Json& options, const Declaration& declared, const std::string& path,
                   Field& field);

// Only those that Weir can enforce on the field's type, and that ODCS 3.1 allows. Since options
// need a logicalType, it may give `declared` one. It leaves `unique` and `references` alone.
Json WriteOptionsOf(const Field& field, bool is_own, const std::string& path, Declaration& declared,
                    Losses& losses);

}  // namespace weir::odcs
