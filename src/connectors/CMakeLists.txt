foreach(folder IN ITEMS common delta iceberg registry)
  add_subdirectory(${folder})
endforeach()

weir_library(USES connectors/delta connectors/iceberg connectors/registry)
