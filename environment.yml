# Toolchains and native libraries. ./dev installs them into .tools/env.
channels:
  - conda-forge
  - nodefaults
dependencies:
  # The old sysroot lets the JNI library load on any cluster with glibc 2.17.
  - gxx_linux-64=14
  - sysroot_linux-64=2.17
  - cmake=4
  - ninja=1
  - ccache=4
  - pkg-config
  - clang-tools=22.1.0
  - clang-22=22.1.0
  - compiler-rt=22.1.0
  - shellcheck
  - gtest=1.18
  - benchmark=1.9
  - cli11=2
  - indicators=2.3
  - jwt-cpp=0.7
  - libarrow=25
  - libboost-headers=1.91
  - libcurl=8
  - libparquet=25
  - libprotobuf=7.35
  - libgit2=1.9
  - libopenssl-static=3.6
  - openssl=3
  - nlohmann_json=3.12
  - pcre2-static=10.47
  - utfcpp=4
  - xxhash=0.8
  - yaml-cpp-static=0.8
  - zlib=1
  - openjdk=17
  - maven=3.9
  - python=3.12
  - uv
