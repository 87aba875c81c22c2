weir_library(USES formats/common formats/jsonschema)
