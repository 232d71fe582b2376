# shellcheck shell=bash
# Functions to install packages and to build, sourced by the other scripts and .ci/run.
# They write to standard error and leave standard input unread: those streams belong to frond.

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
build_directory=$root/build

# shellcheck disable=SC2034 # used by the scripts that source this one
{
  build_packages=(
    g++ cmake ninja-build dpkg-dev file
    ocl-icd-opencl-dev opencl-clhpp-headers pocl-opencl-icd
    libfmt-dev libcxxopts-dev nlohmann-json3-dev libpng-dev libglm-dev libqd-dev robin-map-dev libgmp-dev
    libexpat1-dev zlib1g-dev
  )
  gui_packages=(
    libsfml-dev libimgui-dev libgl-dev libgl1-mesa-dri libx11-dev
    libfontconfig-dev libfreetype-dev fonts-open-sans fonts-dejavu-core
  )
  test_packages=(
    libgtest-dev libgmock-dev xvfb xauth libxdo-dev xclip x11-xkb-utils xkb-data librsvg2-bin libxml2-utils libassimp-dev
    desktop-file-utils shared-mime-info groff-base zsh
  )
}

has_command() { command -v "$1" >/dev/null; }

is_installed() { [[ $(dpkg-query --show --showformat ' ${db:Status-Status} ' "$1" 2>/dev/null) == *' installed '* ]]; }

# Whether apt's package lists offer PACKAGE.
is_packaged() { [[ $(apt-cache madison "$1" 2>/dev/null) == *Packages* ]]; }

# run_apt ARGUMENT... runs apt-get as root.
run_apt() {
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  ((EUID == 0)) || apt=(sudo "${apt[@]}")
  "${apt[@]}" "$@"
} >&2 </dev/null

can_run_apt() { has_command apt-get && { ((EUID == 0)) || has_command sudo; }; }

update_package_lists() {
  [[ -z ${package_lists_updated:-} ]] || return 0
  package_lists_updated=true
  # One broken third-party source fails the update, even if Debian's own lists were downloaded.
  run_apt update || echo "note: not every package list could be updated" >&2
}

# Whether PACKAGE is installed, or this release of the distribution offers it.
is_available() {
  if is_installed "$1"; then return 0; fi
  # Every release has dpkg, so without it the lists are missing, as in a container image.
  if can_run_apt && ! is_packaged dpkg; then update_package_lists; fi
  is_packaged "$1"
}

# install_packages PACKAGE...
install_packages() {
  if ! has_command apt-get; then
    echo "note: there is no apt here; frond needs your system's equivalents of these Debian packages:"
    echo "  $*"
    return
  fi

  local package missing=()
  for package in "$@"; do
    is_installed "$package" || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  if ! can_run_apt; then
    echo "error: packages are missing and there is no sudo; as root, run:"
    echo "  apt-get update && apt-get install --no-install-recommends ${missing[*]}"
    return 1
  fi

  echo "Installing: ${missing[*]}"
  update_package_lists
  run_apt install --yes --no-install-recommends "${missing[@]}"
} >&2 </dev/null

# install_optional_tool NAME CHECK installs the command NAME from the package of that name. If the distribution has
# none, it reports that CHECK is skipped.
install_optional_tool() {
  if has_command "$1"; then return; fi
  if is_available "$1"; then
    install_packages "$1"
  else
    echo "note: skipping $2: $1 is not installed, and apt does not offer it here" >&2
  fi
}

# Installs clang and its sanitizer runtimes, and exports CXX if it is unset. Debian 12 has clang 16; Debian 13 has 19.
select_clang() {
  local version
  for version in 16 19; do
    if is_available "clang-$version"; then
      install_packages "clang-$version" "libclang-rt-$version-dev" "llvm-$version"
      export CXX=${CXX:-clang++-$version}
      return
    fi
  done
  export CXX=${CXX:-clang++}
}

# configure_build CMAKE_OPTION... An option that is not given keeps its value, so the scripts share one build.
configure_build() {
  local defaults=(-DFROND_WERROR=OFF -DFROND_GUI=AUTO)
  [[ -z ${CI:-} ]] || defaults=(-DFROND_WERROR=ON -DFROND_GUI=ON)
  # Unlike -G, the variable does not override the generator of an already configured directory.
  if has_command ninja; then local -x CMAKE_GENERATOR=Ninja; fi
  # A unity build is several times faster. An already configured directory keeps its setting.
  [[ -e $build_directory/CMakeCache.txt ]] || set -- -DCMAKE_UNITY_BUILD=ON "$@"
  if has_command ccache; then local -x CMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER-ccache}; fi
  cmake -S "$root" -B "$build_directory" --log-level=WARNING "${defaults[@]}" "$@" >/dev/null
} </dev/null

# Whether the configured build has the target frond-gui.
is_gui_enabled() { grep -qE '^FROND_GUI_ENABLED:INTERNAL=(ON|AUTO)$' "$build_directory/CMakeCache.txt"; }

# build_targets TARGET...
build_targets() {
  cmake --build "$build_directory" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" --target "$@"
} >&2 </dev/null
