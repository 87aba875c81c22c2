find_package(OpenSSL REQUIRED)

weir_library(USES base PRIVATE OpenSSL::Crypto)
