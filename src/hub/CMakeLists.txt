weir_library(USES compare connectors formats io store)
