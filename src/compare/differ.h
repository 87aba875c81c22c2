// The walk beneath Compare and CompareDocuments.
#pragma once

#include "compare/compare.h"

namespace weir {

struct DiffPlan {
  Naming naming = Naming::kExact;
  bool all_parts = false;  // every table or type of the files, under its name; or else the roots
  bool judges = true;      // false lists the changes, and leaves the breaks to a format's Judge
};

// It has a row for every place, also those that are not `always_listed`. The first is the root's.
Result<Comparison> Differences(const Schema& old_schema, const Schema& new_schema, DiffPlan plan);

// Without the rows that have nothing to say.
Comparison Pruned(Comparison comparison);

}  // namespace weir
