weir_library(USES config connectors/common graph net store)
