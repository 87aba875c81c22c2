weir_library(USES base schema)
