# shellcheck shell=bash
# The test suites.

test_unit() {
  build_native release all
  build/release/bin/weir_tests --gtest_brief=1 "$@"
}

test_sanitize() {
  build_native sanitize weir_tests
  build/sanitize/bin/weir_tests --gtest_brief=1 "$@"
}

test_cli() {
  need_python_tools
  build_native release weir weir_jni
  python -m pytest tests/cli "$@"
}

test_spark() {
  need_python_tools
  build_native release weir weir_jni
  build_wheel
  use_spark "$SPARK"
  say "testing on Spark $SPARK"
  PATH=$ROOT/build/bin:$PATH python -m pytest tests/spark "$@"
}

# test_all [--full]: the newest Spark gets every test, and without --full the others a subset.
test_all() {
  local older=(-m quick)
  (($#)) && older=("$@")
  test_unit --gtest_filter='*'
  test_cli --tb=auto
  SPARK=4.2 test_spark "$@"
  SPARK=4.0 test_spark "${older[@]}"
  SPARK=3.5 test_spark "${older[@]}"
  if (($#)); then test_sanitize --gtest_filter='*'; fi
}

run_test() {
  case "${1:-}" in
    unit | cli | spark | sanitize) "test_$1" "${@:2}" ;;
    "" | --full) test_all "$@" ;;
    *) die "unknown test suite '$1'" ;;
  esac
}
