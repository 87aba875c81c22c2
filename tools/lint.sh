# shellcheck shell=bash
# Formatters, linters and type checkers, one function per language.

# files PATTERN...: the project's files with such a name.
files() {
  local pattern
  for pattern in "$@"; do
    find . \( -path ./.git -o -path ./.tools -o -path ./build -o -name node_modules \) -prune -o -name "$pattern" -printf '%P\n'
  done | sort
}

lint_cpp() {
  local format=(--dry-run --Werror)
  [[ -n $FIX ]] && format=(-i)
  files '*.cc' '*.h' | xargs clang-format "${format[@]}"
  quietly configure-lint cmake --preset lint
  python tools/tidy.py build/lint --cache "$TOOLS/tidy" ${WEIR_LINT_BASE:+--base "$WEIR_LINT_BASE"}
}

lint_python() {
  need_python_tools
  if [[ -n $FIX ]]; then
    ruff format --quiet
    ruff check --quiet --fix
  else
    ruff format --check
    ruff check
  fi
  need_spark 4.2
  PYTHONPATH=$TOOLS/spark/4.2 mypy
}

lint_scala() {
  local goal=spotless:check
  [[ -n $FIX ]] && goal=spotless:apply
  quietly lint-scala mvn -f spark/pom.xml "$goal" scalastyle:check
}

lint_shell() {
  shellcheck --external-sources dev .ci/run tools/*.sh
}

run_lint() {
  FIX=
  if [[ ${1:-} == --fix ]]; then
    FIX=1
    shift
  fi
  local language languages=("$@")
  (($#)) || languages=(shell python scala web cpp)
  for language in "${languages[@]}"; do
    declare -F "lint_$language" >/dev/null || die "no linter for '$language'"
    say "linting $language"
    "lint_$language"
  done
}
