weir_library(USES compare formats/sql)
