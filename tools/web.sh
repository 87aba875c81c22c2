# shellcheck shell=bash
# The web UI in web/: its packages, its build, its linters and its tests in a browser.

npm_run() { npm --prefix web run --silent "$@"; }

install_web_packages() {
  say "installing the web UI's packages into web/node_modules"
  quietly npm npm --prefix web ci --ignore-scripts --cache "$TOOLS/npm"
}

need_web_packages() {
  once web/node_modules/.stamp "$(<web/package-lock.json)" install_web_packages
}

bundle_web() {
  need_web_packages
  say "building the web UI"
  quietly build-web npm_run build
}

# Leaves build/web/ui.bundle, which the next build of weir embeds.
build_web() {
  local inputs=(web/src web/index.html web/vite.config.ts web/package-lock.json)
  once build/web/stamp "$(digest "${inputs[@]}" src/server/api/openapi.yaml)" bundle_web
}

lint_web() {
  need_web_packages
  [[ -z $FIX ]] || npm_run fix
  npm_run lint
}

# with_company COMMAND...: for what runs examples/company, which borrows two servers from the tests.
with_company() {
  PATH=$ROOT/build/bin:$PATH PYTHONPATH=$ROOT/tests "$@"
}

need_company() {
  need_python_tools
  need_servers
  build_native release weir
}

# browser_tests [--full]
browser_tests() {
  if [[ -z ${WEIR_CHROMIUM:-$(type -P chromium || type -P chromium-browser)} ]]; then
    say "skipped the web UI's tests: there is no chromium on PATH, and WEIR_CHROMIUM is not set"
    return
  fi
  need_web_packages
  say "testing the web UI"
  WEIR_FULL=${1:-} with_company npm_run test
}

test_web() {
  need_company
  browser_tests "$@"
}
