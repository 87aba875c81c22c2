#pragma once

#include "cli/command.h"
#include "hub/import_source.h"

namespace weir::cli {

// `weir import`, where its SOURCE is a registry.
Result<Outcome> RunRegistryImport(const Arguments& arguments, hub::RegistrySource source);

}  // namespace weir::cli
