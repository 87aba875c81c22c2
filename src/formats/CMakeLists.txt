set(formats avro protobuf iceberg spark jsonschema openapi graphql sql odcs parquet bigquery)

add_subdirectory(common)
foreach(folder IN LISTS formats)
  add_subdirectory(${folder})
endforeach()

list(TRANSFORM formats PREPEND formats/)
weir_library(USES ${formats} PRIVATE ${PCRE2_STATIC})
target_include_directories(weir_formats SYSTEM PRIVATE ${PCRE2_INCLUDE})
