weir_library(USES hub server/http)
