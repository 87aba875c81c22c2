add_subdirectory(common)
add_subdirectory(aws)
add_subdirectory(ddl)

set(platforms
  bigquery
  delta
  folder
  glue
  hive
  iceberg
  iceberg_rest
  mongodb
  postgres
  purview
  redshift
  registry
  snowflake
  unity
)
foreach(folder IN LISTS platforms)
  add_subdirectory(${folder})
endforeach()

list(TRANSFORM platforms PREPEND connectors/)
weir_library(USES ${platforms})
