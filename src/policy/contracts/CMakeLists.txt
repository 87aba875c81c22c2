weir_library(USES base schema contract guard policy/common)
