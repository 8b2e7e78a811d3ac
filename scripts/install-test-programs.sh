#!/usr/bin/env bash
# Install the programs that tests drive into .tools/. Needs micromamba and npm, but not root.
set -euo pipefail
cd "$(dirname "$0")/.."

from_conda_forge() {
    local name=$1 version=$2 program=${3:-$1}
    if [[ ! -x .tools/$program/bin/$program ]]; then
        micromamba create --yes --quiet --root-prefix "$PWD/.tools/mamba" \
            --prefix "$PWD/.tools/$program" --override-channels --channel conda-forge "$name=$version"
    fi
}

from_npm() {
    local folder=.tools/$1 package=$2 version=$3
    if ! grep -qsF "\"$version\"" "$folder/node_modules/$package/package.json"; then
        npm install --prefix "$folder" --no-audit --no-fund --save-exact "$package@$version"
    fi
}

from_npm claude-code @anthropic-ai/claude-code 2.1.358 &
from_npm codex @openai/codex 0.177.3 &
from_npm copilot @github/copilot 1.0.102 &
from_npm gemini @google/gemini-cli 0.72.0 &
from_npm opencode opencode-ai 1.19.5 &
installs=$(jobs -p)

from_conda_forge code-server 4.114
from_conda_forge actionlint 1.7
from_conda_forge powershell 7 pwsh

for install in $installs; do
    wait "$install"
done
