# shellcheck shell=bash
# Builds the C++ targets and the Spark jars.

JAR_KERNELS=(build/release/lib/libweir_jni.so)
JAR_PROFILES=()

configure_native() {
  [[ -f build/$1/build.ninja ]] || quietly "configure-$1" cmake --preset "$1"
}

# build_native PRESET TARGET...
build_native() {
  [[ $1 != release || ${*:2} == weir_jni ]] || build_web
  configure_native "$1"
  [[ -f build/$1/.ninja_log ]] || say "compiling the C++ ($1), which takes a few minutes the first time"
  quietly "build-$1" cmake --build "build/$1" --parallel "${WEIR_JOBS:-$(nproc)}" --target "${@:2}"
  if [[ $1 == release && -e build/release/bin/weir ]]; then
    mkdir -p build/bin
    ln -f build/release/bin/weir build/bin/weir
  fi
}

# digest PATH...: changes whenever a file under the paths does.
digest() {
  find "$@" -type f -not -name '*.pyc' -print0 | sort -z | xargs -0 sha256sum | sha256sum
}

package_jar() {
  say "building the jar for Spark $1"
  rm -rf "build/spark-$1" build/jars/{.,*}/weir-spark-"$1"_*.jar
  python tools/licences.py "$WEIR_ENV" build/kernel-licenses
  quietly "jar-$1" mvn -f spark/pom.xml "-Pspark-$1" "${JAR_PROFILES[@]}" package
}

# build_jar LINE, after the kernels that it carries.
build_jar() {
  once "build/stamps/jar-$1" "$(digest spark "${JAR_KERNELS[@]}")" package_jar "$1"
}

# The Python package with whichever jars are built, ready to import from build/python.
stage_python() {
  rm -rf build/python
  cp -r python build/python
  cp LICENSE build/python
  mkdir build/python/weir_spark/jars
  find build/jars -name '*.jar' -exec cp -t build/python/weir_spark/jars {} +
}

build_wheel() {
  build_jar 3.5
  build_jar 4.0
  build_jar 4
  stage_python
  quietly wheel uv build --wheel --python "$WEIR_ENV/bin/python" --out-dir build/dist build/python
}
