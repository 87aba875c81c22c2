weir_library(USES base PRIVATE ${CMAKE_DL_LIBS})
