weir_library(USES formats/spark)
