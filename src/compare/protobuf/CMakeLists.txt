weir_library(USES compare/common formats/protobuf)
