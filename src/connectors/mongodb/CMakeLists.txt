# libmongoc is loaded at its first use, not linked: see libmongoc.h.
find_path(MONGOC_INCLUDE mongoc/mongoc.h PATH_SUFFIXES libmongoc-1.0 REQUIRED)
find_path(BSON_INCLUDE bson/bson.h PATH_SUFFIXES libbson-1.0 REQUIRED)

weir_library(USES connectors/common io)
target_include_directories(weir_connectors_mongodb SYSTEM PRIVATE ${MONGOC_INCLUDE} ${BSON_INCLUDE})
# bson_t and bson_error_t carry an alignment, which GCC warns of in a template's argument.
target_compile_options(weir_connectors_mongodb PRIVATE -Wno-ignored-attributes)
