weir_library(USES base contract guard)
