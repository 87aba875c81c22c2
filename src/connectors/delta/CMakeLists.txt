weir_library(USES connectors/common data/module)
