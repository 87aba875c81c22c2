find_package(OpenSSL REQUIRED)

weir_library(USES config formats net PRIVATE OpenSSL::Crypto)
