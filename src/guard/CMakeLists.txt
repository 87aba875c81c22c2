find_path(OPENSSL_INCLUDE openssl/evp.h REQUIRED)
find_library(CRYPTO_STATIC libcrypto.a REQUIRED)
find_library(CRYPTO_SHARED crypto REQUIRED)

# The JNI library carries its own OpenSSL. The binary must share the one that libgit2 loads.
weir_library(USES base schema contract PRIVATE
  $<IF:$<BOOL:$<TARGET_PROPERTY:WEIR_SELF_CONTAINED>>,${CRYPTO_STATIC},${CRYPTO_SHARED}>
  ${CMAKE_DL_LIBS} pthread)
target_include_directories(weir_guard SYSTEM PRIVATE ${OPENSSL_INCLUDE})

# Its loops are written for the vectorizer.
set_source_files_properties(ff1_digits.cc PROPERTIES COMPILE_OPTIONS -O3 SKIP_PRECOMPILE_HEADERS ON)
