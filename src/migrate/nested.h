// Changes within a column that need no copy of it.
#pragma once

#include "migrate/editor.h"

namespace weir::migrate {

// Whether the dialect can give the column its new type where its values lie.
bool ChangesInPlace(const Change& change, sql::Dialect dialect);

// For Delta, which alters a field at any depth as it does a column.
void AlterWithin(const Change& change, const std::string& name, Editor& editor);

// Warns of each required field beneath `field`, which Delta adds as optional.
void WarnOfRequiredMembers(const sql::WrittenField& field, const std::string& path, Editor& editor);

}  // namespace weir::migrate
