cmake_minimum_required(VERSION 4.0)
project(weir VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -Werror)
# It takes the sources that a unity build includes for headers.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
# GCC 14 loses track of which half of a std::expected is set.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)

include(cmake/WeirLibrary.cmake)

option(WEIR_KERNEL_ONLY "Build just the JNI library, which needs few dependencies" OFF)
if(WEIR_KERNEL_ONLY)
  foreach(folder IN ITEMS base schema formats/common formats/spark contract guard keys jni)
    add_subdirectory(src/${folder})
  endforeach()
  return()
endif()

# In order of dependency: a folder may use only those above it.
foreach(folder IN ITEMS
    base
    schema
    formats
    compare
    migrate
    contract
    guard
    io
    keys
    config
    net
    data
    state
    store
    policy
    connectors
    graph
    jobs
    hub
    server
    cli
    jni)
  add_subdirectory(src/${folder})
endforeach()

add_subdirectory(bench)
add_subdirectory(tests/unit)
add_subdirectory(tests/fuzz)
