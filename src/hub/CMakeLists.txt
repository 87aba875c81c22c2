weir_library(USES compare connectors data/module formats io keys policy store)
