weir_library(USES base schema formats/spark)
