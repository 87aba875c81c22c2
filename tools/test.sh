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

pytest_cli() {
  PATH=$ROOT/build/bin:$PATH python -m pytest tests/cli "$@"
}

test_cli() {
  need_python_tools
  need_servers
  build_native release weir weir_jni
  pytest_cli "$@"
}

test_soak() {
  need_python_tools
  build_native release weir
  build_native threads weir
  export WEIR_SOAK_SECONDS=${WEIR_SOAK_SECONDS:-600}
  python -m pytest -s tests/cli/test_soak.py "$@"
  # Without TZ, glibc looks the zone up again and again, under a lock that the sanitizer cannot see.
  TZ=UTC WEIR_BINARY=$ROOT/build/threads/bin/weir TSAN_OPTIONS=second_deadlock_stack=1 \
    python -m pytest -s tests/cli/test_soak.py "$@"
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

# A test keeps about one core busy, so the suites run in two lanes. Without --full, each Spark gets
# only the tests that are marked for it.
# test_all [--full]
test_all() {
  local pair newest=(-m "quick or newest") older=(-m quick) lane failed=
  (($#)) && newest=("$@") older=("$@")
  test_unit --gtest_filter='*'
  need_servers
  prepare_spark_tests
  for pair in "${!SPARK_PAIRS[@]}"; do need_spark "$pair"; done
  mkdir -p build/tests
  {
    local status=0
    pytest_spark 4.2 "${newest[@]}" || status=1
    pytest_spark 4.0 "${older[@]}" || status=1
    exit "$status"
  } >build/logs/test-spark-4.log 2>&1 &
  lane=$!
  pytest_cli "$@" || failed+=", the command line"
  browser_tests "$@" || failed+=", the web UI"
  pytest_spark 3.5 "${older[@]}" || failed+=", Spark 3.5"
  say "waiting for the tests on Spark 4"
  wait "$lane" || failed+=", Spark 4"
  cat build/logs/test-spark-4.log
  [[ -z $failed ]] || die "tests failed on${failed#,}"
  (($#)) || return 0
  test_package
  test_sanitize --gtest_filter='*'
  test_soak --full
  test_fuzz
}

run_test() {
  case "${1:-}" in
    unit | cli | web | spark | package | sanitize | soak | fuzz) "test_$1" "${@:2}" ;;
    "" | --full) test_all "$@" ;;
    *) die "unknown test suite '$1'" ;;
  esac
}
