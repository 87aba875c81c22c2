#pragma once

#include "cli/command.h"
#include "config/source.h"

namespace weir::cli {

// `weir import` for all but a single table's files.
Result<Outcome> RunSourceImport(const Arguments& arguments, Source source);

}  // namespace weir::cli
