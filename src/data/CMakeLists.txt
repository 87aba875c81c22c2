find_package(Parquet REQUIRED)

weir_library(USES base PRIVATE Parquet::parquet_shared)
