#!/bin/bash
# Installs whatever the build, the demo and the tests lack. When nothing is missing it does nothing,
# and uses no network. Lucid goes under tests/emulator, and all else but Debian's packages
# under build/tools.
#
#     tools/setup.sh [--lint]      --lint adds the linters, and clang
set -euo pipefail
cd "$(dirname "$0")/.."
tools=$PWD/build/tools
mkdir -p "$tools/bin"

packages=(
    ca-certificates cmake gcc libc6-dev ninja-build python3-dev python3-venv
    libcbor-dev libcmocka-dev libcurl4-openssl-dev libgmp-dev libsecp256k1-dev libsleef-dev
    libsodium-dev libunistring-dev libyajl-dev libzip-dev nettle-dev
)
command -v npm >/dev/null || packages+=(npm)
requirements=(tools/requirements.txt)
if [[ ${1-} == --lint ]]; then
    packages+=(clang clang-format clang-tidy libomp-dev)
    requirements+=(tools/requirements-lint.txt)
fi

say() {
    printf 'set-up: %s\n' "$*" >&2
}

# once NAME FILE COMMAND...: runs the command unless it has succeeded with this content of FILE.
once() {
    local stamp=$tools/$1.done file=$2
    shift 2
    cmp -s "$file" "$stamp" && return
    say "installing $file"
    "$@"
    cp "$file" "$stamp"
}

install_debian_packages() {
    if ! command -v apt-get >/dev/null; then
        say "this is not Debian, so install the likes of these yourself: ${packages[*]}"
        return
    fi
    local package missing=() as_root=()
    for package in "${packages[@]}"; do
        [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    say "installing ${missing[*]}"
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
    touch "$tools/stamp"
}

install_python_packages() {
    if [[ ! -x $tools/venv/bin/pip ]]; then
        python3 -m venv --clear "$tools/venv"
        rm -f "$tools"/requirements*.done
    fi
    local file
    for file in "${requirements[@]}"; do
        once "$(basename "$file")" "$file" "$tools/venv/bin/pip" install -q -r "$file"
    done
}

# conda_create FOLDER PACKAGE...
conda_create() {
    rm -rf "$1"
    "$conda" create -y -q --override-channels -c conda-forge -p "$@" >/dev/null
}

# Only the library and its headers are kept, so that no other conda library shadows the system's.
install_blst() {
    [[ -f $tools/blst/lib/libblst.so ]] && return
    cc -E -x c - <<<'#include <blst.h>' >/dev/null 2>&1 && return
    say "installing blst"
    conda_create "$tools/blst-env" libblst libblst-headers
    mkdir -p "$tools/blst/include" "$tools/blst/lib"
    cp "$tools"/blst-env/include/blst*.h "$tools/blst/include"
    cp "$tools"/blst-env/lib/libblst.so* "$tools/blst/lib"
    rm -rf "$tools/blst-env"
    touch "$tools/stamp"
}

# Puya and GT4Py need Python 3.12, and Debian 12 has 3.11.
install_companions() {
    [[ -x $tools/python3.12/bin/pip ]] || conda_create "$tools/python3.12" python=3.12 pip
    "$tools/python3.12/bin/python" -m pip install -q --root-user-action=ignore \
        -r tools/requirements-python3.12.txt
    ln -sf ../python3.12/bin/{puya,puyapy,python3.12} "$tools/bin"
    ln -sf ../python3.12/bin/python "$tools/bin/gt4py-python"
}

install_emulator() {
    [[ -d tests/emulator/node_modules ]] || rm -f "$tools/emulator.done"
    once emulator tests/emulator/package.json \
        npm install --prefix tests/emulator --ignore-scripts --no-audit --no-fund --loglevel=error
}

install_debian_packages
install_emulator
install_python_packages
if conda=$(type -P micromamba || type -P mamba || type -P conda); then
    install_blst
    once python3.12 tools/requirements-python3.12.txt install_companions
else
    say "without micromamba, mamba or conda, puya, GT4Py and blst cannot be installed"
fi
