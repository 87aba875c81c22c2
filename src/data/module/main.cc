#include "data/module/module.h"

extern "C" [[gnu::visibility("default")]] const weir::data::Module weir_data_module = {
    .validate = weir::data::Validate, .read_sparse_parquet = weir::ReadSparseParquet};
