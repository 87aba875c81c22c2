weir_library(USES compare connectors formats io keys store)
