#pragma once

#include "cli/command.h"

namespace weir::cli {

inline Option StoreOption() {
  return {.name = "--store", .help = "The store; by default the enclosing repository"};
}

inline Option BranchOption() {
  return {
      .name = "--branch",
      .help = "Commit to this branch, made at HEAD if need be, and leave the working tree alone"};
}

}  // namespace weir::cli
