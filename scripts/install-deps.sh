#!/bin/sh
# Installs whatever is missing to build and test tsdb, through apt, dnf or Homebrew, or else names the packages.
set -eu

# What to look for, then its package in apt, dnf and Homebrew. A dash means that the system has it.
needs='
command:cc gcc gcc -
command:c++ g++ gcc-c++ -
command:addr2line binutils binutils -
command:pkg-config pkg-config pkgconf-pkg-config pkgconf
command:sqlite3 sqlite3 sqlite sqlite
command:zstd zstd zstd zstd
command:diff diffutils diffutils -
library:sqlite3 libsqlite3-dev sqlite-devel sqlite
library:yajl libyajl-dev yajl-devel yajl
library:expat libexpat1-dev expat-devel expat
library:zlib zlib1g-dev zlib-devel zlib
library:libisal libisal-dev isa-l-devel isa-l
library:libzstd libzstd-dev libzstd-devel zstd
library:libxxhash libxxhash-dev xxhash-devel xxhash
library:check check check-devel check
'

has() { command -v "$1" >/dev/null 2>&1; }

if [ "$(uname -s)" = Darwin ] || { has brew && ! has apt-get && ! has dnf; }; then
    manager=brew
elif has dnf && ! has apt-get; then
    manager=dnf
else
    manager='apt-get'
fi

# A function, since bash 3.2, which is sh on a Mac, cannot parse a case inside $( ).
missing_packages() {
    echo "$needs" | while read -r need apt dnf brew; do
        case $need in
        command:*) has "${need#*:}" && continue ;;
        library:*) pkg-config --exists "${need#*:}" 2>/dev/null && continue ;;
        *) continue ;;
        esac
        case $manager in
        brew) echo "$brew" ;;
        dnf) echo "$dnf" ;;
        *) echo "$apt" ;;
        esac
    done
}
missing=$(missing_packages | sed '/^-$/d' | sort -u | tr '\n' ' ')
[ -n "$missing" ] || exit 0

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# shellcheck disable=SC2086 # The list is meant to split.
install_missing() {
    case $manager in
    brew) brew install $missing ;;
    dnf) as_root dnf install -y $missing ;;
    *)
        as_root apt-get update -qq
        as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq $missing
        ;;
    esac
}

if ! has "$manager" || ! install_missing; then
    echo "Install these packages (as $manager names them), then run make again: $missing" >&2
    exit 1
fi
