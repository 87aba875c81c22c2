#pragma once

#include "migrate/tables.h"

namespace weir::migrate {

// The statements that make OLD's table NEW's. Whether or not those that lose data are commented
// out, the rest run.
Migration Alter(const Tables& tables, bool allow_data_loss);

}  // namespace weir::migrate
