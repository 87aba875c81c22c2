weir_library(USES config formats net)
