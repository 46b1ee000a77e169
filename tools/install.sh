# Functions for the project's scripts, which install what they need or say how.

has() { command -v "$1" >/dev/null; }

as_root() {
  if ((EUID == 0)); then "$@"; else sudo --non-interactive "$@"; fi
}

install_packages() {
  if ! has apt-get || ! as_root true 2>/dev/null; then
    echo "Install these first, with your system's package manager: $*" >&2
    echo "On Debian or Ubuntu: sudo apt-get install $*" >&2
    exit 1
  fi
  echo "Installing $*" >&2
  as_root apt-get update -qq >&2
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$@" >&2
}

install_maven() { has mvn || install_packages maven; }

install_test_servers() {
  local missing=()
  has initdb || compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null || missing+=(postgresql)
  has mariadbd || [[ -x /usr/sbin/mariadbd ]] || missing+=(mariadb-server)
  has pgbouncer || [[ -x /usr/sbin/pgbouncer ]] || missing+=(pgbouncer)
  # JasperReports measures its text.
  [[ $(uname) != Linux || -n $(fc-list 2>/dev/null) ]] || missing+=(fontconfig fonts-dejavu-core)
  ((${#missing[@]} == 0)) || install_packages "${missing[@]}"
}
