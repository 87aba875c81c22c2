// Schemas of any format as the columns of a table, which is all that a sync compares.
#pragma once

#include <string>
#include <vector>

#include "schema/rewrite.h"

namespace weir::hub::sync {

// In Spark's types. Ids, aliases and names survive; the losses are only those of types.
Result<Rewritten> AsColumns(const Schema& schema);

// Equal for two fields exactly if a sync has nothing to do between them.
Json Outline(const Field& field);
bool HaveSameColumns(const Schema& a, const Schema& b);

// "decimal(7,3)", "string(80)", "list".
std::string TypeOutline(const Field& field);

// For each of `fields`, the one of `others` that is the same column, or null: by id if that is
// asked for, then by name in any letter case, then by alias.
std::vector<const Field*> Counterparts(const std::vector<Field>& fields,
                                       const std::vector<Field>& others, bool by_id);

// "tier" for the tag "tier=gold".
std::string_view TagKey(std::string_view tag);

}  // namespace weir::hub::sync
