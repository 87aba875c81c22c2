// Constants, from SQL into the spelling of schema/values.h.
#pragma once

#include <optional>
#include <string_view>

#include "formats/sql/cursor.h"
#include "schema/schema.h"

namespace weir::sql {

// The value of `type` that `text` stands for, whether it is spelt as SQL or the model spells it.
// Binary is given as hexadecimal. An instant without an offset is in UTC.
std::optional<Json> ScalarValue(std::string_view text, const Type& type);

// The value of an expression that is a constant, however it is bracketed and cast; null for NULL.
std::optional<Json> ConstantValue(Tokens expression, const Type& type, Dialect dialect);

// The expression without its round brackets and its `::` casts.
std::vector<Token> Undressed(Tokens expression, Dialect dialect);

// Passes one expression that has no word for an operator outside brackets, as a default has none.
Result<Tokens> TakeExpression(Cursor& cursor);

}  // namespace weir::sql
