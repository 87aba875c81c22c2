foreach(folder IN ITEMS common delta iceberg)
  add_subdirectory(${folder})
endforeach()

weir_library(USES connectors/delta connectors/iceberg)
