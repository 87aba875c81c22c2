weir_library(USES base policy/common)
