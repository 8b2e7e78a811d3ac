#!/usr/bin/env bash
# Install the programs that tests drive into .tools/. Needs micromamba and npm, but not root.
set -euo pipefail
cd "$(dirname "$0")/.."

from_conda_forge() {
    local name=$1 version=$2
    if [[ ! -x .tools/$name/bin/$name ]]; then
        micromamba create --yes --quiet --root-prefix "$PWD/.tools/mamba" \
            --prefix "$PWD/.tools/$name" --override-channels --channel conda-forge "$name=$version"
    fi
}

from_conda_forge code-server 4.114
from_conda_forge actionlint 1.7

claude_version=2.1.358
if ! grep -qsF "\"$claude_version\"" \
    .tools/claude-code/node_modules/@anthropic-ai/claude-code/package.json; then
    npm install --prefix .tools/claude-code --no-audit --no-fund --save-exact \
        "@anthropic-ai/claude-code@$claude_version"
fi
