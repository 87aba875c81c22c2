find_package(Parquet REQUIRED)

weir_library(USES base schema contract guard PRIVATE Parquet::parquet_shared)
add_subdirectory(validate)
add_subdirectory(module)
