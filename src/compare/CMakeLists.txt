foreach(folder IN ITEMS common protobuf jsonschema)
  add_subdirectory(${folder})
  list(APPEND parts compare/${folder})
endforeach()

weir_library(USES formats ${parts})
