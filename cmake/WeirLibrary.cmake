file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/pch.cc CONTENT "")
add_library(weir_pch OBJECT ${PROJECT_BINARY_DIR}/pch.cc)
target_precompile_headers(weir_pch PRIVATE ${PROJECT_SOURCE_DIR}/cmake/pch.h)
set_target_properties(weir_pch PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

# weir_library([USES folder...] [PRIVATE library...])
#
# Makes the current folder's sources a static library: src/formats/avro becomes weir_formats_avro,
# which others name as formats/avro. Each library has an include root that holds its own folder
# alone, so including a header of a folder that is not under USES fails to compile.
#
# A library is compiled as one file, which takes a quarter of the time, as most of it goes into the
# same templates for every source. Names must therefore be unique in a folder, even private ones.
function(weir_library)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "" "USES;PRIVATE")
  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR}/src ${CMAKE_CURRENT_SOURCE_DIR})
  string(REPLACE "/" "_" target weir_${folder})

  set(include_root ${PROJECT_BINARY_DIR}/include/${target})
  cmake_path(GET folder PARENT_PATH parent)
  file(MAKE_DIRECTORY ${include_root}/${parent})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${include_root}/${folder} SYMBOLIC)

  file(GLOB sources CONFIGURE_DEPENDS *.cc)
  list(FILTER sources EXCLUDE REGEX "/main\\.cc$")
  add_library(${target} STATIC ${sources})
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  target_include_directories(${target} PUBLIC ${include_root})
  if(NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
    target_precompile_headers(${target} REUSE_FROM weir_pch)
  endif()
  target_link_libraries(${target} PRIVATE ${arg_PRIVATE})
  foreach(used IN LISTS arg_USES)
    string(REPLACE "/" "_" used_target weir_${used})
    if(NOT TARGET ${used_target})
      message(FATAL_ERROR "src/${folder} may not use src/${used}, which is not above it")
    endif()
    target_link_libraries(${target} PUBLIC ${used_target})
  endforeach()
  set_property(GLOBAL APPEND PROPERTY WEIR_LIBRARIES ${target})
endfunction()
