weir_library(USES compare connectors/common)
