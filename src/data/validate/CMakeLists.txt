find_path(XXHASH_INCLUDE xxhash.h REQUIRED)

weir_library(USES data keys PRIVATE Parquet::parquet_shared)
target_include_directories(weir_data_validate SYSTEM PRIVATE ${XXHASH_INCLUDE})
