# shellcheck shell=bash
# What ./run and ./run-tests share: the packages, and the build.

# shellcheck disable=SC2034 # used by the scripts that source this
build_packages=(
  cmake g++ libabsl-dev libcli11-dev libcpp-httplib-dev libgrpc++-dev libprotobuf-dev libspdlog-dev
  libsqlite3-dev libssl-dev ninja-build nlohmann-json3-dev pkg-config prometheus-cpp-dev
  protobuf-compiler protobuf-compiler-grpc
)

say() { printf '%s\n' "$*" >&2; }

# Installs those of the named Debian packages that are missing.
install_packages() {
  if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
    say "There is no apt here, so install your system's equivalents of these yourself: $*"
    return
  fi
  local missing=() package as_root=()
  for package in "$@"; do
    if [[ $(dpkg-query -W -f='${db:Status-Status}\n' "$package" 2>/dev/null) != installed* ]]; then
      missing+=("$package")
    fi
  done
  ((${#missing[@]})) || return 0
  say "Installing: ${missing[*]}"
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      say "That needs root. Ask for: apt-get install ${missing[*]}"
      exit 1
    fi
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get update -qq </dev/null >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" </dev/null >&2
}

# The compiler needs over a gigabyte for the largest batches, so memory can be the tighter limit.
parallel_jobs() {
  local cores memory_jobs
  cores=$(nproc)
  memory_jobs=$(awk '/^MemTotal:/ { print int($2 / 1500000) }' /proc/meminfo)
  echo $((memory_jobs < 1 ? 1 : memory_jobs < cores ? memory_jobs : cores))
}

# build TARGET [CMAKE OPTION...] brings build/release up to date, quietly if it already is.
build() (
  local target=$1
  shift
  cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit
  mkdir -p build
  exec 9>build/.lock </dev/null >&2
  flock 9 # several ./run commands may start at once
  if (($#)) || [[ ! -f build/release/build.ninja ]]; then
    cmake --preset release --log-level=WARNING "$@" >/dev/null || exit
  fi
  [[ $(ninja -C build/release -n "$target") != *'no work to do'* ]] || exit 0
  say "Building. The first time takes a few minutes."
  cmake --build --preset release --target "$target" --parallel "$(parallel_jobs)"
)
