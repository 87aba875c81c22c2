foreach(folder IN ITEMS common avro iceberg spark odcs)
  add_subdirectory(${folder})
endforeach()

weir_library(USES formats/avro formats/iceberg formats/spark formats/odcs)
