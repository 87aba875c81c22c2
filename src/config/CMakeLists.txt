weir_library(USES base formats)
