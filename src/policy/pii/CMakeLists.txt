weir_library(USES schema)
