foreach(folder IN ITEMS common spark)
  add_subdirectory(${folder})
endforeach()

weir_library(USES formats/spark)
