weir_library(USES contract formats/spark guard keys)
