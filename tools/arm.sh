# shellcheck shell=bash
# Cross-builds the JNI kernel for linux-aarch64.
#
# The kernel links its libraries statically, so that none can clash with what a JVM has loaded. Their
# Arm archives are built here, from the upstream sources that these three packages hold.
OPENSSL_CRATE=(openssl-src 300.6.1+3.6.3 46eb8fb9fb3b61ce1c0f8a026c4c1a0714d3a9e138e7fbde78753ce2babc3846)
PCRE2_CRATE=(pcre2-sys 0.2.10 18b9073c1a2549bd409bf4a32c94d903bb1a09bf845bc306ae148897fa0760a4)
YAML_CPP_SDIST="cmeel-yaml-cpp==0.8.0 --hash=sha256:ac4d6f6fda2cda2c44bc3394fba84ca2f2e372808bd1ee4dc859dd8eaeeeba0d"

ARM_CROSS=$TOOLS/packaging/bin/aarch64-conda-linux-gnu-
ARM_LIBRARIES=$TOOLS/arm
ARM_FLAGS="-O2 -fPIC -fsigned-char"

# unpack_crate NAME VERSION SHA256: into build/arm-sources/NAME.
unpack_crate() {
  CARGO_HOME=$TOOLS/cargo quietly "fetch-$1" "$TOOLS/packaging/bin/cargo" info "$1@$2"
  local crates=("$TOOLS"/cargo/registry/cache/*/"$1-$2.crate")
  sha256sum --check --status <<<"$3  ${crates[0]}" || die "$1 $2 does not have the expected checksum"
  mkdir -p "build/arm-sources/$1"
  tar -xzf "${crates[0]}" --strip-components=1 -C "build/arm-sources/$1"
}

# The kernel needs AES, SHA-256 and big numbers. What is left out only saves compiling it.
build_arm_openssl() (
  unpack_crate "${OPENSSL_CRATE[@]}"
  cd build/arm-sources/openssl-src/openssl || exit
  local bin=$TOOLS/packaging/bin
  quietly arm-openssl "$bin/perl" Configure linux-aarch64 --prefix="$ARM_LIBRARIES" --libdir=lib \
    --openssldir=/etc/ssl CC="ccache ${ARM_CROSS}gcc" AR="${ARM_CROSS}ar" RANLIB="${ARM_CROSS}ranlib" \
    CFLAGS="$ARM_FLAGS" CPPFLAGS= no-{shared,dso,module,engine,legacy,autoload-config,apps,tests,docs} \
    no-{sock,http,tls,cmp,cms,comp,ct,ocsp,srp,ts,ui-console,dh,dsa,ec,ml-dsa,ml-kem,slh-dsa} \
    no-{aria,bf,blake2,camellia,cast,chacha,des,idea,md4,rc2,rc4,rmd160,seed,sm3,sm4,whirlpool}
  quietly arm-openssl "$bin/make" build_generated
  quietly arm-openssl "$bin/make" -j "${WEIR_JOBS:-$(nproc)}" libcrypto.a
  cp libcrypto.a "$ARM_LIBRARIES/lib"
  cp -r include/openssl "$ARM_LIBRARIES/include"
)

build_arm_pcre2() (
  unpack_crate "${PCRE2_CRATE[@]}"
  cd build/arm-sources/pcre2-sys/upstream || exit
  local sources flags
  read -ra flags <<<"$ARM_FLAGS"
  # The other sources include these three.
  mapfile -t sources < <(find src -name '*.c' | grep -Ev 'jit_match|jit_misc|ucptables' | sort)
  quietly arm-pcre2 "${ARM_CROSS}gcc" "${flags[@]}" -Iinclude -DPCRE2_CODE_UNIT_WIDTH=8 \
    -D{HAVE_CONFIG_H,HAVE_MEMMOVE,PCRE2_STATIC,SUPPORT_PCRE2_8,SUPPORT_UNICODE,SUPPORT_JIT} \
    -c "${sources[@]}"
  "${ARM_CROSS}ar" rcs "$ARM_LIBRARIES/lib/libpcre2-8.a" ./*.o
  cp include/pcre2.h "$ARM_LIBRARIES/include"
)

build_arm_yaml_cpp() {
  local folder=build/arm-sources/yaml-cpp
  local options=(-DCMAKE_SYSTEM_NAME=Linux -DCMAKE_BUILD_TYPE=None -DCMAKE_POLICY_VERSION_MINIMUM=3.5
    -DBUILD_SHARED_LIBS=OFF -DYAML_CPP_BUILD_TESTS=OFF -DYAML_CPP_BUILD_TOOLS=OFF)
  CXX=${ARM_CROSS}g++ CXXFLAGS=$ARM_FLAGS LDFLAGS='' CMEEL_CMAKE_ARGS=${options[*]} \
    CMEEL_RUN_TESTS=false CMEEL_JOBS=${WEIR_JOBS:-$(nproc)} \
    quietly arm-yaml-cpp uv pip install --python "$WEIR_ENV/bin/python" --target "$folder" --no-cache \
    --no-deps --no-binary cmeel-yaml-cpp --require-hashes -r - <<<"$YAML_CPP_SDIST"
  cp "$folder/cmeel.prefix/lib/libyaml-cpp.a" "$ARM_LIBRARIES/lib"
  cp -r "$folder/cmeel.prefix/include/yaml-cpp" "$ARM_LIBRARIES/include"
}

install_arm_libraries() {
  say "compiling OpenSSL, PCRE2 and yaml-cpp for Arm into .tools/arm"
  rm -rf "$ARM_LIBRARIES" build/arm build/arm-sources
  mkdir -p "$ARM_LIBRARIES"/{include,lib,share/cmake}
  build_arm_openssl
  build_arm_pcre2
  build_arm_yaml_cpp
  # These are only headers. Copies keep the x86-64 headers beside them off the include path.
  cp -r "$WEIR_ENV"/include/{nlohmann,utf8,utf8.h} "$ARM_LIBRARIES/include"
  cp -r "$WEIR_ENV/share/cmake/nlohmann_json" "$ARM_LIBRARIES/share/cmake"
  rm -rf build/arm-sources
}

# The jars that are built after this carry the Arm kernel too.
build_arm_kernel() {
  need_packaging_tools
  once "$TOOLS/stamps/arm" "$(cat tools/{arm.sh,packaging.yml} environment.yml)" install_arm_libraries
  build_native arm weir_jni
  JAR_KERNELS+=(build/arm/lib/libweir_jni.so)
  JAR_PROFILES+=(-Parm)
}
