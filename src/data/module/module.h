// Arrow brings over a hundred shared libraries, and loading them takes several times as long as
// most commands do. So what needs Arrow is in a module beside the binary, loaded on first use.
#pragma once

#include "data/parquet_rows.h"
#include "data/validate/validation.h"

namespace weir::data {

// Call these through the module: a direct call would link Arrow into the binary.
struct Module {
  decltype(&Validate) validate;
  decltype(&ReadSparseParquet) read_sparse_parquet;
};

// It is never unloaded.
Result<const Module*> LoadModule();

}  // namespace weir::data
