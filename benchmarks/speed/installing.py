"""The pinned peers and the models, fetched into .tools/ when they are missing."""

import os
import shutil
import subprocess
from pathlib import Path
from unittest import mock

from huggingface_hub import constants, hf_hub_download

from brain.errors import BrainError
from brain.search.models import Models

BASIC_MEMORY_VERSION = "0.24.1"
SERVER_MEMORY_VERSION = "2026.8.31"

_TOOLS = Path(__file__).resolve().parents[2] / ".tools"
_PEERS = _TOOLS / "peers"
_ONNX_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_ONNX_FILES = (
    *("config.json", "special_tokens_map.json", "tokenizer.json", "tokenizer_config.json"),
    *("vocab.txt", "onnx/model.onnx"),
)


def english_model() -> Path:
    with mock.patch.dict(os.environ, BRAIN_MODEL=""):
        models = Models(_TOOLS / "models")
    models.fetch(multilingual=False, progress=True)
    folder = models.locate(multilingual=False)
    assert folder
    return folder


def basic_memory() -> Path:
    """Its program, in a Python of its own, since it needs 3.12."""
    prefix = _PEERS / "python"
    if not (prefix / "bin/python").exists():
        _run(
            *("micromamba", "create", "--yes", "--quiet", "--root-prefix", _TOOLS / "mamba"),
            *("--prefix", prefix, "--override-channels", "--channel", "conda-forge", "python=3.12"),
        )
    if not any(prefix.glob(f"lib/*/site-packages/basic_memory-{BASIC_MEMORY_VERSION}.dist-info")):
        _run(
            *(shutil.which("uv") or _TOOLS / "uv/bin/uv", "pip", "install", "--quiet"),
            *("--python", prefix / "bin/python", "--prerelease=allow", "--compile-bytecode"),
            f"basic-memory=={BASIC_MEMORY_VERSION}",
        )
    return prefix / "bin/basic-memory"


def basic_memory_model() -> Path:
    """A cache with all-MiniLM-L6-v2, laid out as basic-memory's embedding library expects."""
    cache = _PEERS / "fastembed"
    model = cache / "models--Qdrant--all-MiniLM-L6-v2-onnx"
    if not (model / "refs/main").exists():
        constants.HF_HUB_DISABLE_TELEMETRY = True
        snapshot = model / "snapshots" / _ONNX_REVISION
        for name in _ONNX_FILES:
            file = Path(hf_hub_download("Xenova/all-MiniLM-L6-v2", name, local_dir=snapshot))
            file.replace(snapshot / file.name)
        (model / "refs").mkdir(exist_ok=True)
        (model / "refs/main").write_text(_ONNX_REVISION)
    return cache


def server_memory() -> Path:
    """Its script, for Node."""
    prefix, name = _PEERS / f"server-memory-{SERVER_MEMORY_VERSION}", "server-memory"
    script = prefix / "node_modules/@modelcontextprotocol" / name / "dist/index.js"
    if not script.exists():
        _run(
            *("npm", "install", "--prefix", prefix, "--no-audit", "--no-fund", "--ignore-scripts"),
            f"@modelcontextprotocol/{name}@{SERVER_MEMORY_VERSION}",
        )
    return script


def _run(*command: str | Path) -> None:
    try:
        subprocess.run(command, check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        raise BrainError(f"cannot install a peer with {command[0]}: {error}") from error
