find_path(THRIFT_INCLUDE thrift/Thrift.h REQUIRED)
find_library(THRIFT_LIBRARY thrift REQUIRED)

weir_library(USES connectors/ddl PRIVATE ${THRIFT_LIBRARY})
target_include_directories(weir_connectors_hive SYSTEM PRIVATE ${THRIFT_INCLUDE})
