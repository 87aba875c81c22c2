weir_library(USES config server/http)

# ./dev builds web/ into this file. Without it the binary serves a page that says so.
file(GLOB bundle CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/build/web/ui.bundle)
set_source_files_properties(embedded.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(bundle)
  set_source_files_properties(embedded.cc PROPERTIES
    COMPILE_DEFINITIONS WEIR_UI_BUNDLE="${bundle}" OBJECT_DEPENDS ${bundle})
endif()
