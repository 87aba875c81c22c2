find_package(OpenSSL REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(LIBGIT2 REQUIRED IMPORTED_TARGET libgit2)

# Not Threads::Threads: its compiler flag would not match the precompiled header.
weir_library(USES base config io PRIVATE PkgConfig::LIBGIT2 OpenSSL::Crypto ZLIB::ZLIB pthread)
