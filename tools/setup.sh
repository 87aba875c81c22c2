# shellcheck shell=bash
# Installs toolchains under .tools/, without root, and puts them on PATH.

TOOLS=${WEIR_TOOLS:-$ROOT/.tools}
[[ $TOOLS == /* ]] || TOOLS=$ROOT/$TOOLS
MICROMAMBA_VERSION=2.9.0-0
MICROMAMBA_SHA256=366cd9cd8be14df1ab8ed50352a82111082a36686b2d389fdb79a92c3fafb3e3

say() { printf 'dev: %s\n' "$*" >&2; }

die() {
  say "$@"
  exit 2
}

# quietly NAME COMMAND...: shows the command's output only if it fails.
quietly() {
  local log=$ROOT/build/logs/$1.log
  mkdir -p "${log%/*}"
  "${@:2}" >"$log" 2>&1 || {
    grep -v '^ *at ' "$log" | tail -n 60 >&2
    die "$1 failed; the whole log is $log"
  }
}

# once STAMP INPUTS COMMAND...: runs the command unless it last succeeded with the same inputs.
once() {
  local stamp=$1 wanted
  wanted=$(sha256sum <<<"$2")
  [[ -f $stamp && $(<"$stamp") == "$wanted" ]] && return
  rm -f "$stamp"
  "${@:3}"
  mkdir -p "${stamp%/*}"
  echo "$wanted" >"$stamp"
}

fetch_micromamba() {
  local url=https://github.com/mamba-org/micromamba-releases/releases/download
  url+=/$MICROMAMBA_VERSION/micromamba-linux-64
  local file=$TOOLS/bin/micromamba
  say "no micromamba, mamba or conda on PATH: fetching micromamba $MICROMAMBA_VERSION"
  mkdir -p "${file%/*}"
  if command -v curl >/dev/null; then
    curl -fsSL --retry 3 -o "$file.part" "$url" || die "could not download $url"
  else
    wget -q -O "$file.part" "$url" || die "could not download $url (it needs curl or wget)"
  fi
  if ! sha256sum --check --status <<<"$MICROMAMBA_SHA256  $file.part"; then
    rm -f "$file.part"
    die "$url does not have the expected checksum"
  fi
  chmod +x "$file.part"
  mv "$file.part" "$file"
}

# install_packages NAME FILE: makes .tools/NAME hold what a conda environment file lists.
install_packages() {
  [[ $(uname -sm) == "Linux x86_64" ]] || die "building Weir needs Linux on x86-64"
  local manager packages
  manager=$(type -P micromamba || type -P mamba || type -P conda || true)
  if [[ -z $manager ]]; then
    manager=$TOOLS/bin/micromamba
    [[ -x $manager ]] || fetch_micromamba
  fi
  # The three managers read environment files differently, but agree on a list of packages.
  mapfile -t packages < <(sed -n '/^dependencies:/,$s/^  - //p' "$2")
  local verb=create
  [[ -d $TOOLS/$1/conda-meta ]] && verb=install
  MAMBA_ROOT_PREFIX=$TOOLS/mamba CONDA_PKGS_DIRS=$TOOLS/mamba/pkgs \
    MAMBA_REGISTER_ENVS=false CONDA_REGISTER_ENVS=false XDG_CACHE_HOME=$TOOLS/cache \
    quietly "install-$1" "$manager" "$verb" --yes --quiet --prefix "$TOOLS/$1" \
    --override-channels --channel conda-forge "${packages[@]}"
}

install_toolchain() {
  say "installing the toolchain into .tools/env (about 3 GB)"
  install_packages env environment.yml
}

need_servers() {
  once "$TOOLS/stamps/servers" "$(<tests/servers.yml)" install_packages servers tests/servers.yml
}

need_toolchain() {
  once "$TOOLS/stamps/toolchain" "$(<environment.yml)" install_toolchain
  export WEIR_TOOLS=$TOOLS WEIR_ENV=$TOOLS/env
  export JAVA_HOME=$WEIR_ENV/lib/jvm
  export PATH=$WEIR_ENV/bin:$PATH
  export CCACHE_DIR=$TOOLS/ccache CCACHE_BASEDIR=$ROOT
  export CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
  export UV_CACHE_DIR=$TOOLS/uv UV_SYSTEM_CERTS=1 UV_HTTP_TIMEOUT=300
  export MAVEN_ARGS="--batch-mode --no-transfer-progress -Dmaven.repo.local=$TOOLS/maven"
  # A build is over before the optimizing compiler has paid for itself.
  export MAVEN_OPTS="-XX:TieredStopAtLevel=1 -XX:+UseSerialGC ${MAVEN_OPTS:-}"
  # This JDK has its own list of authorities; behind a proxy only the system's list will do.
  local trusted
  for trusted in /etc/ssl/certs/java/cacerts /etc/pki/java/cacerts; do
    if [[ -r $trusted ]]; then
      export MAVEN_OPTS="-Djavax.net.ssl.trustStore=$trusted ${MAVEN_OPTS:-}"
    fi
  done
}

install_python_tools() {
  say "installing the Python test tools into .tools/venv"
  quietly venv uv venv --allow-existing --python "$WEIR_ENV/bin/python" "$TOOLS/venv"
  quietly venv uv pip install --python "$TOOLS/venv/bin/python" -r tests/requirements.txt
}

need_python_tools() {
  once "$TOOLS/stamps/venv" "$(<tests/requirements.txt)" install_python_tools
  export PATH=$TOOLS/venv/bin:$PATH
}
