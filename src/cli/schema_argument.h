#pragma once

#include <string_view>
#include <vector>

#include "cli/command.h"
#include "hub/schema_source.h"

namespace weir::cli {

// `options`, then those that say how to read a SCHEMA: --from, --name and --store.
std::vector<Option> WithSchemaOptions(std::vector<Option> options);

// Reads the SCHEMA under `name`, and prints its warnings.
Result<hub::SchemaSource> LoadSchemaArgument(const Arguments& arguments, std::string_view name);

}  // namespace weir::cli
