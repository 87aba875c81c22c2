add_subdirectory(common)

set(platforms
  delta
  folder
  iceberg
  iceberg_rest
  postgres
  registry
  unity
)
foreach(folder IN LISTS platforms)
  add_subdirectory(${folder})
endforeach()

list(TRANSFORM platforms PREPEND connectors/)
weir_library(USES ${platforms})
