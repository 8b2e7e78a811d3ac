#!/usr/bin/env bash
# Install the programs that tests drive into .tools/. Needs micromamba and npm, but not root.
set -euo pipefail
cd "$(dirname "$0")/.."

if [[ ! -x .tools/code-server/bin/code-server ]]; then
    micromamba create --yes --quiet --root-prefix "$PWD/.tools/mamba" \
        --prefix "$PWD/.tools/code-server" --override-channels --channel conda-forge \
        code-server=4.114
fi

claude_version=2.1.358
if ! grep -qsF "\"$claude_version\"" \
    .tools/claude-code/node_modules/@anthropic-ai/claude-code/package.json; then
    npm install --prefix .tools/claude-code --no-audit --no-fund --save-exact \
        "@anthropic-ai/claude-code@$claude_version"
fi
