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
