weir_library(USES base)
add_subdirectory(neo4j)
