weir_library(USES config net)
