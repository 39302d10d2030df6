#!/bin/bash
# Takes one example of each language to a running result. `make demo` sets up the paths.
set -euo pipefail
cd "$(dirname "$0")/.."
PATH=$PWD/build/bin:$PATH

title() {
    printf '\n== %s\n' "$*"
}

run() {
    printf '\n$ %s\n' "$*"
    "$@" 2>&1
}

title "Aiken: a vault that opens for its owner and a secret"
run tercet aiken check --report text examples/aiken/vault
run tercet aiken build examples/aiken/vault

title "Algorand Python: an all-or-nothing fundraiser"
if command -v puya >/dev/null; then
    run tercet algopy examples/algopy/crowdfund.py --out-dir out
    run tercet avm run examples/algopy/crowdfund.json
else
    run tercet algopy examples/algopy/crowdfund.py --emit awst | sed -nE 's/(.{96}).+/\1 .../; 1,24p'
    cat <<'END'
...
This stops at AWST, the front end's output. TEAL comes from the back end, `puya`, which needs
Python 3.12. Set-up takes that from conda-forge, and found no micromamba, mamba or conda.
END
fi

title "Field view: horizontal diffusion, checked against NumPy"
run python examples/field/diffusion.py
