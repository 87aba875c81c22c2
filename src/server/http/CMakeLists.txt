find_package(OpenSSL REQUIRED)
find_path(BOOST_INCLUDE boost/beast/version.hpp REQUIRED)

weir_library(USES base config PRIVATE OpenSSL::SSL pthread)
target_include_directories(weir_server_http SYSTEM PRIVATE ${BOOST_INCLUDE})
target_compile_definitions(weir_server_http PRIVATE BOOST_ASIO_NO_DEPRECATED)
