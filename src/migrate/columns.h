// The statements for one column, which has its new name already.
#pragma once

#include <string>

#include "migrate/editor.h"

namespace weir::migrate {

struct ColumnStep {
  const Change& change;
  std::string name;        // that it has now, without quotes
  std::string spare_name;  // that no column has
  std::string position;    // see Editor::Position
  bool is_moved = false;
  bool stays_in_key = false;  // that NEW does not speak of
};

// Whether the column is converted into a new one, which then takes its place.
bool IsCopied(const Change& change, sql::Dialect dialect);

void AlterColumn(const ColumnStep& step, Editor& editor);

}  // namespace weir::migrate
