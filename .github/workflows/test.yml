name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    # .ci/run wants Debian and root. Ubuntu's Chromium is a snap.
    container:
      image: python:3.11-bookworm
      options: --init --shm-size=1g
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # Some tests run an earlier release.
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - name: Let git trust the checkout under any HOME
        run: chown -R root .
      - run: .ci/run
      - run: PYTEST_REQUIRE_PROGRAMS=1 make test-slow
      - run: make dist
      - uses: actions/upload-artifact@v4
        with:
          name: dist
          path: dist/

  # The backend alone. Tests that need a program which is not here, or POSIX, skip themselves.
  backend:
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: macos-latest
            python: "3.14"
            # The second leans on Linux's resource limits and file names.
            tests: tests --ignore tests/editor --ignore tests/reliability
          - os: windows-latest
            python: "3.12"
            tests: >-
              tests/anchors tests/cli tests/guards tests/hooks tests/importers tests/learn
              tests/lsp tests/mcp_server tests/memory tests/packaging tests/recall tests/search
              tests/store tests/sync tests/test_platforms.py
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # Some tests run an earlier release.
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - name: Install the locked dependencies
        run: |
          python -m pip install uv
          uv venv --python python
          uv pip install --requirements requirements.lock --editable .
      - run: uv run --no-project pytest -n auto -ra ${{ matrix.tests }}
        env:
          PYTHONUTF8: "1" # For the tests' own files. The programs that they start do not get it.
