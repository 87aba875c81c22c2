#pragma once

#include <string_view>
#include <vector>

#include "cli/command.h"
#include "hub/schema_source.h"

namespace weir::cli {

// `options`, then those that say how to read a SCHEMA.
std::vector<Option> WithSchemaOptions(std::vector<Option> options);

Option ImportFolderOption();
std::vector<std::filesystem::path> ImportFolders(const Arguments& arguments);

// Reads the SCHEMA under `name`, and prints its warnings.
Result<hub::SchemaSource> LoadSchemaArgument(const Arguments& arguments, std::string_view name);
// The same for a command that takes one table or type: see hub::ChoosePart.
Result<hub::SchemaSource> LoadOnePart(const Arguments& arguments, std::string_view name);

}  // namespace weir::cli
