find_package(GTest REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
get_property(libraries GLOBAL PROPERTY WEIR_LIBRARIES)

add_executable(weir_tests ${sources})
target_link_libraries(weir_tests PRIVATE ${libraries} GTest::gmock GTest::gtest_main)
target_include_directories(weir_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_precompile_headers(weir_tests PRIVATE pch.h)
# Tests take longer to optimize than to run.
target_compile_options(weir_tests PRIVATE -O0)
set_source_files_properties(support/corpus.cc PROPERTIES
  COMPILE_DEFINITIONS WEIR_SOURCE_DIR="${PROJECT_SOURCE_DIR}" SKIP_PRECOMPILE_HEADERS ON)
