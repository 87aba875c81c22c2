# A target for each parser. The name of the file that its input pretends to be picks the parser.
set(inputs
  avro_container schema.avro
  avro_idl schema.avdl
  graphql schema.graphql
  parquet schema.parquet
  protobuf schema.proto
  sql schema.sql
  tree schema  # any format in JSON or YAML, by detection
)

add_library(weir_fuzz OBJECT read_and_convert.cc)
target_link_libraries(weir_fuzz PUBLIC weir_formats)
set_target_properties(weir_fuzz PROPERTIES EXCLUDE_FROM_ALL ON)

if(WEIR_FUZZ)
  add_custom_target(fuzzers)
  while(inputs)
    list(POP_FRONT inputs name file)
    set(named ${CMAKE_CURRENT_BINARY_DIR}/${name}.cc)
    file(CONFIGURE OUTPUT ${named} CONTENT "const char* FuzzedFile() { return \"${file}\"; }\n")
    add_executable(fuzz_${name} ${named})
    target_link_libraries(fuzz_${name} PRIVATE weir_fuzz)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    add_dependencies(fuzzers fuzz_${name})
  endwhile()
endif()
