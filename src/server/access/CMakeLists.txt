find_package(OpenSSL REQUIRED)
find_path(JWT_INCLUDE jwt-cpp/jwt.h REQUIRED)

weir_library(USES net server/http PRIVATE OpenSSL::Crypto)
target_include_directories(weir_server_access SYSTEM PRIVATE ${JWT_INCLUDE})
target_compile_definitions(weir_server_access PRIVATE JWT_DISABLE_PICOJSON)
