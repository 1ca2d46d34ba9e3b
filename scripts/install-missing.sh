#!/bin/sh
# Installs those of the named Debian packages that are missing. PACKAGE=PROGRAM is satisfied by that program on the
# PATH, wherever it came from.
set -eu

is_present() {
  case $1 in
    *=*) command -v "${1#*=}" >/dev/null ;;
    *) dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed ;;
  esac
}

as_root() {
  if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi
}

for wanted; do
  shift
  is_present "$wanted" || set -- "$@" "${wanted%=*}"
done
[ $# -gt 0 ] || exit 0

echo "Installing $*" >&2
if ! command -v apt-get >/dev/null; then
  echo "There is no apt-get here. Install the like of those packages, then build with: cmake --preset release" >&2
  exit 1
fi
as_root apt-get update -qq
as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends "$@"
