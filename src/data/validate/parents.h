// The files that foreign keys point into.
#pragma once

#include <filesystem>

#include "data/validate/key_rules.h"

namespace weir::data {

// Adds the keys that `file` holds for the rule `index` of the plan. They are read as the types of
// the columns that refer to them, which are those of `object` and `schema`.
Status ReadParents(const std::filesystem::path& file, const Plan& plan, size_t index,
                   const Property& object, const arrow::Schema& schema, const CsvOptions& csv,
                   const Pace& pace, KeyRules& keys);

// The paths in `schema` of the columns that `rule` points to. An error names the one that it lacks.
Result<std::vector<Path>> ParentPaths(const PlannedRule& rule, const arrow::Schema& schema);

// The parent's keys in `rows`, converted to the types of `children`.
Result<std::vector<Flat>> ParentColumns(const arrow::RecordBatch& rows, std::span<const Path> paths,
                                        std::span<const Flat> children);

}  // namespace weir::data
