find_package(OpenSSL REQUIRED)

weir_library(USES base config net policy/common policy/report state PRIVATE OpenSSL::Crypto)
