# shellcheck shell=bash
# Builds the C++ targets and the Spark jars.

configure_native() {
  [[ -f build/$1/build.ninja ]] || quietly "configure-$1" cmake --preset "$1"
}

# build_native PRESET TARGET...
build_native() {
  configure_native "$1"
  quietly "build-$1" cmake --build "build/$1" --parallel "${WEIR_JOBS:-$(nproc)}" --target "${@:2}"
  if [[ $1 == release && -e build/release/bin/weir ]]; then
    mkdir -p build/bin
    ln -f build/release/bin/weir build/bin/weir
  fi
}
