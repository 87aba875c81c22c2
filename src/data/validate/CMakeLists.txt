find_path(XXHASH_INCLUDE xxhash.h REQUIRED)

weir_library(USES data keys PRIVATE Parquet::parquet_shared)
target_include_directories(weir_data_validate SYSTEM PRIVATE ${XXHASH_INCLUDE})
# The binary calls into it, and would get Arrow with the rest of the folder.
set_source_files_properties(report.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
