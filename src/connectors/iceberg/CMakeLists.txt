find_package(ZLIB REQUIRED)

weir_library(USES connectors/common io PRIVATE ZLIB::ZLIB)
