// The expression that turns a value of OLD into one of NEW.
#pragma once

#include <optional>
#include <string>

#include "migrate/phrasebook.h"
#include "migrate/plan.h"

namespace weir::migrate {

// `column` is the name of the column that holds the value; a field that is added has none. These
// give nothing if the language cannot say it.
std::optional<std::string> ConvertColumn(const Change& change, std::string_view column,
                                         const Phrasebook& book);
// `source` is an expression.
std::optional<std::string> ConvertValue(const Change& change, const std::string& source,
                                        const Phrasebook& book);

}  // namespace weir::migrate
