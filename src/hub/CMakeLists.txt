weir_library(USES compare formats io)
