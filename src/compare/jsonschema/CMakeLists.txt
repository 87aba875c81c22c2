weir_library(USES compare/common formats/jsonschema)
