#pragma once

#include "cli/command.h"

namespace weir::cli {

inline Option StoreOption() {
  return {.name = "--store", .help = "The store; by default the enclosing repository"};
}

}  // namespace weir::cli
