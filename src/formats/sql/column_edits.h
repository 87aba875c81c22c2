// What ALTER TABLE does to a column, or to a field within one, as Spark's `s.a` is.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "formats/sql/database.h"

namespace weir::sql {

// Reads and applies what follows ALTER COLUMN name, up to the first word that is none of it.
Status ChangeColumn(Cursor& cursor, Database& database, Column& column, std::vector<Rule>& rules);

// The members of a struct, and the place among them of the one that was named, or else their end.
using MemberEdit = std::function<Status(std::vector<Field>& members, std::vector<Field>::iterator)>;

// Applies `edit` at `path` beneath `field`. A list has an `element`; a map a `key` and a `value`.
Status EditMember(const Cursor& where, Database& database, Field& field,
                  std::span<const std::string> path, const MemberEdit& edit);

std::vector<Field>::iterator FindMember(std::vector<Field>& members, std::string_view name);

}  // namespace weir::sql
