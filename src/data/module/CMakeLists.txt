weir_library(USES data/validate PRIVATE ${CMAKE_DL_LIBS})

# The version is in its name, since C++ objects cross into it.
add_library(weir_data_loadable MODULE main.cc)
target_link_libraries(weir_data_loadable PRIVATE weir_data_module)
target_link_options(weir_data_loadable PRIVATE LINKER:--exclude-libs,ALL,-z,defs)
set_target_properties(weir_data_loadable PROPERTIES
  OUTPUT_NAME weir_data-${PROJECT_VERSION}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

set_source_files_properties(module.cc PROPERTIES
  COMPILE_DEFINITIONS WEIR_MODULE_FILE="libweir_data-${PROJECT_VERSION}.so")
target_link_options(weir_data_module INTERFACE LINKER:--as-needed,-rpath,${PROJECT_BINARY_DIR}/lib)
