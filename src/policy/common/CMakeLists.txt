weir_library(USES base)
