# shellcheck shell=bash
# What CI needs beyond `make deps`: Debian's packages, four conda-forge environments and the page's npm checkers.
oldest_sqlite=$PWD/build/tools/sqlite-3.37
python_linters=$PWD/build/tools/python-linters
zig=$PWD/build/tools/zig
go=$PWD/build/tools/go
export PATH=$PATH:$python_linters/bin

as_root() {
    if [[ $EUID = 0 ]]; then "$@"; else sudo "$@"; fi
}

install_tools() {
    local package missing=()
    for package in make git clang clang-format clang-tidy llvm shellcheck chromium firefox-esr python3 python3-scipy python3-distributed \
        dpkg-dev zsh fish mandoc linux-perf libdevel-nytprof-perl; do
        [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) = installed ]] || missing+=("$package")
    done
    command -v npm >/dev/null || missing+=(npm)
    if [[ ${#missing[@]} -gt 0 ]]; then
        as_root apt-get update -qq
        as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
    fi
    scripts/install-deps.sh >/dev/null
    [[ -d $oldest_sqlite ]] || micromamba create -y -q -p "$oldest_sqlite" -c conda-forge sqlite=3.37 >/dev/null
    [[ -d $python_linters ]] || micromamba create -y -q -p "$python_linters" -c conda-forge ruff mypy >/dev/null
    [[ -d $zig ]] || micromamba create -y -q -p "$zig" -c conda-forge zig >/dev/null
    [[ -d $go ]] || micromamba create -y -q -p "$go" -c conda-forge go-nocgo >/dev/null
    npm ls --prefix tests/browser >/dev/null 2>&1 || npm ci --prefix tests/browser --silent
}
