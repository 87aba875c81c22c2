weir_library(USES connectors/common)
