# shellcheck shell=bash
# Runs the libFuzzer targets of tests/fuzz.

# The names of the files, in the corpus and in tests/fuzz/seeds, that each target starts from.
declare -A FUZZ_SEEDS=(
  [avro_container]='.*\.avro'
  [avro_idl]='.*\.avdl'
  [graphql]='.*\.graphql'
  [parquet]='.*\.parquet.*'
  [protobuf]='.*\.proto'
  [sql]='.*\.sql'
  [tree]='.*\.(json|yaml|avsc|avpr)'
)

# What a target finds stays in build/fuzz/inputs, for its next run to go on from.
fuzz() {
  local inputs=build/fuzz/inputs/$1 corpus=${WEIR_CORPUS:-$ROOT/../shared/corpus}
  if [[ ! -d $inputs ]]; then
    mkdir -p "$inputs"
    find tests/fuzz/seeds "$corpus/" -type f -size -64k -regextype egrep -regex "${FUZZ_SEEDS[$1]}" \
      -exec cp --backup=numbered -t "$inputs" {} + || say "no corpus at $corpus to start from"
  fi
  quietly "fuzz-$1" "build/fuzz/bin/fuzz_$1" "$inputs" -artifact_prefix="build/fuzz/$1-" \
    -max_total_time="${WEIR_FUZZ_SECONDS:-600}" -max_len=8192 -timeout=20
  say "fuzzed $1: $(tail -n 1 "build/logs/fuzz-$1.log")"
}

# test_fuzz [TARGET...]
test_fuzz() {
  local name names=("$@")
  (($#)) || names=("${!FUZZ_SEEDS[@]}")
  build_native fuzz fuzzers
  for name in "${names[@]}"; do
    [[ -v FUZZ_SEEDS[$name] ]] || die "the fuzz targets are: ${!FUZZ_SEEDS[*]}"
    fuzz "$name"
  done
}
