weir_library(USES base compare/common formats)
