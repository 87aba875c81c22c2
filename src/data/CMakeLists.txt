find_package(Parquet REQUIRED)

weir_library(USES base schema contract guard PRIVATE Parquet::parquet_shared)
add_subdirectory(validate)
add_subdirectory(module)
# GCC 14 loses track of which half of a std::expected is set.
target_compile_options(weir_data PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
