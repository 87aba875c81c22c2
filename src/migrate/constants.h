// Types and defaults as they are written within an expression.
#pragma once

#include <optional>
#include <string>

#include "formats/sql/type_writer.h"

namespace weir::migrate {

// What a cast names. Text has no length here, so that a value is never cut short in silence.
std::string CastType(const sql::WrittenType& type, sql::Dialect dialect);

// A nested type of Spark without NOT NULL, which Delta cannot give to rows that exist.
std::string LooseSparkType(const sql::WrittenType& type);

// `value`, spelt as schema/values.h says, as an expression of the field's type. Nothing if the
// dialect has none.
std::optional<std::string> Constant(const Json& value, const sql::WrittenField& field,
                                    sql::Dialect dialect);

}  // namespace weir::migrate
