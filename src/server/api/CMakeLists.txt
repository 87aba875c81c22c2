find_package(ZLIB REQUIRED)

weir_library(USES hub server/http PRIVATE ZLIB::ZLIB)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS openapi.yaml)
file(READ openapi.yaml description)
file(CONFIGURE OUTPUT openapi.inc CONTENT [[R"yaml(@description@)yaml"]] @ONLY)
set_source_files_properties(description.cc PROPERTIES INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})
