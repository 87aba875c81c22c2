foreach(folder IN ITEMS common pii contracts signing report)
  add_subdirectory(${folder})
  list(APPEND parts policy/${folder})
endforeach()

weir_library(USES ${parts} config formats store)
