#!/usr/bin/env bash
# Install the programs that tests drive into .tools/. Needs micromamba, but not root.
set -euo pipefail
cd "$(dirname "$0")/.."

if [[ ! -x .tools/code-server/bin/code-server ]]; then
    micromamba create --yes --quiet --root-prefix "$PWD/.tools/mamba" \
        --prefix "$PWD/.tools/code-server" --override-channels --channel conda-forge \
        code-server=4.114
fi
