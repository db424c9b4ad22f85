# Sourced by the other scripts: moves to the project's root, and offers `need` and `build`.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

build_packages=(
  g++ cmake ninja-build pkg-config gnuplot-nox catch2
  libsimgrid-dev libboost-dev libeigen3-dev libyaml-cpp-dev libcli11-dev libspdlog-dev libfmt-dev
  nlohmann-json3-dev libpcg-cpp-dev libpugixml-dev libcsv-dev libxxhash-dev libmuparser-dev libutf8proc-dev
  libprotozero-dev zlib1g-dev
)

# Installs those of the named Debian packages that are missing.
need() {
  if ! command -v apt-get >/dev/null; then
    echo "This is not Debian or Ubuntu. weft needs what these packages hold: $*" >&2
    return
  fi
  local missing=() as_root=() package
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  echo "Installing ${missing[*]}" >&2
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# Builds the named targets, optimised, in build/. If that is new, it is set up by the CMake preset in $preset.
preset=release
build() {
  need "${build_packages[@]}"
  [[ -f build/build.ninja ]] || cmake --preset "$preset" >&2
  cmake --build --preset release --parallel "$(nproc)" --target "$@" >&2
}
