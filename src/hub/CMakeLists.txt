weir_library(USES compare connectors data/validate formats io keys store)
