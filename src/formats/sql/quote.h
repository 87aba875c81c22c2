// Names and values as a dialect spells them, so that users' text stays text.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "formats/sql/dialect.h"
#include "schema/schema.h"

namespace weir::sql {

// Always in quotes: that keeps its case, and no word that a later release reserves can break it.
std::string QuoteName(std::string_view name, Dialect dialect);
std::string QuoteName(const QualifiedName& name, Dialect dialect);

// The text must hold no NUL.
std::string QuoteString(std::string_view text, Dialect dialect);

// A value of `type`, spelt as schema/values.h says, as a constant. Nothing if the dialect has no
// constant for it, or if it is no value of the type.
std::optional<std::string> Literal(const Json& value, const Type& type, Dialect dialect);

}  // namespace weir::sql
