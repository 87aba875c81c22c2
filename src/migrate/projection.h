#pragma once

#include "migrate/tables.h"

namespace weir::migrate {

// A query of Spark SQL, or a function of PySpark, that reads OLD's rows and gives NEW's. It changes
// no table, so nothing in it is commented out.
Result<Migration> Project(const Tables& tables, Target target);

}  // namespace weir::migrate
