weir_library(USES formats)
