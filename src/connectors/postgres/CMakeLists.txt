# libpq is loaded at its first use, not linked.
find_path(LIBPQ_INCLUDE libpq-fe.h REQUIRED)

weir_library(USES connectors/common io)
target_include_directories(weir_connectors_postgres SYSTEM PRIVATE ${LIBPQ_INCLUDE})
