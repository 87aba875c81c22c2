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
  need_servers
  build_native release weir weir_jni
  python -m pytest tests/cli "$@"
}

prepare_spark_tests() {
  need_python_tools
  build_native release weir weir_jni
  build_wheel
}

# pytest_spark PAIR ARGS...
pytest_spark() (
  enter_spark "$1"
  say "testing on Spark $1"
  PATH=$ROOT/build/bin:$PATH python -m pytest tests/spark --basetemp "build/tests/spark-$1" "${@:2}"
)

test_spark() {
  prepare_spark_tests
  need_spark "$SPARK"
  mkdir -p build/tests
  pytest_spark "$SPARK" "$@"
}

# The newest Spark gets every test and, without --full, the others a subset. A Spark test keeps
# about one core busy, so the older versions run beside the newest.
test_every_spark() {
  local pair older=(-m quick) newest failed=
  (($#)) && older=("$@")
  prepare_spark_tests
  for pair in "${!SPARK_PAIRS[@]}"; do need_spark "$pair"; done
  mkdir -p build/tests
  pytest_spark 4.2 "$@" >build/logs/test-spark-4.2.log 2>&1 &
  newest=$!
  for pair in 4.0 3.5; do pytest_spark "$pair" "${older[@]}" || failed+=" $pair"; done
  say "waiting for the tests on Spark 4.2"
  wait "$newest" || failed+=" 4.2"
  cat build/logs/test-spark-4.2.log
  [[ -z $failed ]] || die "tests failed on Spark$failed"
}

# test_all [--full]
test_all() {
  test_unit --gtest_filter='*'
  test_cli --tb=auto "$@"
  test_every_spark "$@"
  (($#)) || return 0
  test_sanitize --gtest_filter='*'
  test_fuzz
}

run_test() {
  case "${1:-}" in
    unit | cli | spark | sanitize | fuzz) "test_$1" "${@:2}" ;;
    "" | --full) test_all "$@" ;;
    *) die "unknown test suite '$1'" ;;
  esac
}
