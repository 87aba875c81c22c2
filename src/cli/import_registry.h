#pragma once

#include "cli/command.h"
#include "hub/source_argument.h"

namespace weir::cli {

// `weir import`, where its SOURCE is a registry.
Result<Outcome> RunRegistryImport(const Arguments& arguments, const hub::RegistrySource& source,
                                  const std::vector<std::string>& subjects);

}  // namespace weir::cli
