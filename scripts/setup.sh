# Sourced by the other scripts: installs what they lack on Debian or Ubuntu.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
export DO_NOT_TRACK=1

build_packages=(
  g++ cmake ninja-build ccache mold python3 python3-venv git tzdata
  libarchive-dev libboost-dev libcctz-dev libcurl4-openssl-dev libpcre2-dev libpq-dev libssl-dev
  libutf8proc-dev libxxhash-dev libyaml-dev rapidjson-dev
)

need_packages() {
  local missing=() package as_root=()
  for package; do
    [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# need_environment FOLDER INSTALLER: a Python environment, filled again when its recipe changes.
need_environment() {
  local folder=$1 installer=$2 recipe
  recipe=$({ declare -f "$installer"; cat "$root"/scripts/requirements*.txt; } | sha256sum)
  [[ -f $folder/recipe && $(<"$folder/recipe") == "$recipe" ]] && return
  echo "Setting up ${folder#"$root"/}" >&2
  need_packages python3 python3-venv
  python3 -m venv --clear "$folder"
  "$installer" "$folder/bin/pip"
  echo "$recipe" >"$folder/recipe"
}

# dbt-core depends on an optional parser, unused here, whose newer releases download a binary from
# outside PyPI while they install. So take the dependencies with a release of it that has a wheel.
install_dbt_core() {
  local pip=$1
  shift
  "$pip" install -q dbt-core==1.12.0 dbt-core-experimental-parser==2.0.0a4 "$@"
  "$pip" install -q --no-deps dbt-core==1.12.8
}

install_tools() { install_dbt_core "$1" -r "$root/scripts/requirements.txt"; }

# Puts dbt-core, pytest and the Python linters on the PATH. $PLAIT_TOOLS names a ready environment.
need_tools() {
  if [[ -z ${PLAIT_TOOLS:-} ]]; then
    export PLAIT_TOOLS=$root/build/tools
    need_environment "$PLAIT_TOOLS" install_tools
  fi
  export PATH=$PLAIT_TOOLS/bin:$PATH PYTHONPATH=$root
}

# The optimised build, as a user's `pip install` makes it, in .venv/bin/plait.
install_plait() {
  need_packages "${build_packages[@]}"
  [[ -x $root/.venv/bin/pip ]] || python3 -m venv "$root/.venv"
  echo "Building plait; the first time takes about 20 minutes of CPU time, on all cores." >&2
  CMAKE_CXX_COMPILER_LAUNCHER=ccache \
    "$root/.venv/bin/pip" install -q --config-settings build-dir=build/wheel "$root"
}

# configure PRESET, after need_tools
configure() {
  need_packages "${build_packages[@]}" libgtest-dev
  # Newer releases keep the old zone names, which pytz accepts, in a package of their own.
  [[ -e /usr/share/zoneinfo/US/Eastern ]] || need_packages tzdata-legacy
  cmake -S "$root" --preset "$1" -DPLAIT_PYTHON="$PLAIT_TOOLS/bin/python" >/dev/null
}

# Lets clones in different folders share compiled objects.
export CCACHE_BASEDIR=$root CCACHE_NOHASHDIR=1
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
