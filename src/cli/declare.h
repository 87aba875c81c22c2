#pragma once

#include "cli/command.h"
#include "hub/observations/dbt.h"

namespace weir::cli {

Command DeclareCommand();

// `weir import manifest.json`.
Result<Outcome> RunDbtImport(const Arguments& arguments, const hub::DbtProject& project);

}  // namespace weir::cli
