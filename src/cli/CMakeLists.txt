find_package(CLI11 REQUIRED)
find_path(INDICATORS_INCLUDE indicators/progress_bar.hpp REQUIRED)

weir_library(USES hub server)
target_include_directories(weir_cli SYSTEM PRIVATE ${INDICATORS_INCLUDE})

add_executable(weir main.cc)
target_link_libraries(weir PRIVATE weir_cli CLI11::CLI11)
add_dependencies(weir weir_data_loadable)
target_compile_definitions(weir PRIVATE WEIR_VERSION="${PROJECT_VERSION}")
# Argument parsing is not worth much of the optimizer's time. But the linker takes this file's copy
# of a library's template for the whole program, so it must have some.
set_source_files_properties(main.cc PROPERTIES COMPILE_OPTIONS -O1)
