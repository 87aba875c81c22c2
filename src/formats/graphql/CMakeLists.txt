weir_library(USES formats/common)
