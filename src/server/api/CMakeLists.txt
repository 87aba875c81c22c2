weir_library(USES hub server/http)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS openapi.yaml)
file(READ openapi.yaml description)
file(CONFIGURE OUTPUT openapi.inc CONTENT [[R"yaml(@description@)yaml"]] @ONLY)
set_source_files_properties(description.cc PROPERTIES INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})
