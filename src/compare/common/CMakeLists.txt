weir_library(USES schema formats/common)
