weir_library(USES compare connectors data/module formats graph/neo4j io jobs keys migrate net policy state store)

# A use case that takes several files has a folder, which is compiled by itself.
set_target_properties(weir_hub PROPERTIES UNITY_BUILD_MODE GROUP)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
target_sources(weir_hub PRIVATE ${sources})
foreach(source IN LISTS sources)
  cmake_path(GET source PARENT_PATH folder)
  cmake_path(GET folder FILENAME group)
  set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
endforeach()
