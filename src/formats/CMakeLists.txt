set(formats
  avro

  protobuf

  iceberg

  spark
  jsonschema
  openapi
  graphql

  sql

  odcs

  parquet

  bigquery
)

add_subdirectory(common)
foreach(folder IN LISTS formats)
  add_subdirectory(${folder})
endforeach()

list(TRANSFORM formats PREPEND formats/)
find_path(PCRE2_INCLUDE pcre2.h REQUIRED)
find_library(PCRE2_STATIC libpcre2-8.a REQUIRED)
weir_library(USES ${formats} PRIVATE ${PCRE2_STATIC})
target_include_directories(weir_formats SYSTEM PRIVATE ${PCRE2_INCLUDE})
