"""A model's folder: its table of token vectors, and its tokenizer. No pickle is ever read.

model2vec's `StaticModel` only writes one: loading with it takes twice as long or more, and half
as much memory again. model2vec-rs loads quickly, but hides the token table of any model that it
loads, and ranking needs it. Both pool by a plain mean, while we weigh tokens by position.
"""

import json
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

_STATIC_TABLES = ("embeddings", "embedding.weight")
_STATIC_TENSORS = (*_STATIC_TABLES, "weights", "mapping")
_TOKEN_TABLE = "embeddings.word_embeddings.weight"


class Table(NamedTuple):
    """`mapping`, if there is one, has the row of each token."""

    vectors: NDArray[Any]
    weights: NDArray[Any] | None = None
    mapping: NDArray[Any] | None = None


def read_spellings(folder: Path) -> tuple[str, ...]:
    """Each token's text, by its number."""
    described = json.loads((folder / "tokenizer.json").read_bytes())
    vocabulary = described["model"]["vocab"]
    if isinstance(vocabulary, dict):
        texts = {number: text for text, number in vocabulary.items()}
    else:
        texts = {number: text for number, (text, _) in enumerate(vocabulary)}
    texts |= {added["id"]: added["content"] for added in described.get("added_tokens", ())}
    return tuple(texts.get(number, "") for number in range(max(texts) + 1))


def read_table(folder: Path, vocabulary_size: int) -> Table:
    """That of a static model, or the token table of a transformer."""
    with safe_open(folder / "model.safetensors", framework="numpy") as file:
        names = file.keys()
        wanted = [name for name in names if name in _STATIC_TENSORS or name.endswith(_TOKEN_TABLE)]
        tensors = {name: file.get_tensor(name) for name in wanted}
    for name, vectors in tensors.items():
        if name.endswith(_TOKEN_TABLE):
            table = _quantised(vectors[:vocabulary_size])
        elif name in _STATIC_TABLES:
            table = Table(vectors, tensors.get("weights"), tensors.get("mapping"))
        else:
            continue
        covered = len(table.vectors if table.mapping is None else table.mapping)
        weighted = covered if table.weights is None else len(table.weights)
        if not covered == weighted == vocabulary_size:
            raise ValueError(f"its table does not fit its {vocabulary_size:,} tokens")
        return table
    raise ValueError("model.safetensors holds no table of token embeddings")


def save_as_static(source: Path, target: Path) -> None:
    """Keep only what we use of a downloaded model, in model2vec's format."""
    from model2vec import StaticModel
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(source / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    vectors, weights, mapping = read_table(source, tokenizer.get_vocab_size())
    StaticModel(vectors, tokenizer, weights=weights, token_mapping=mapping).save_pretrained(target)


def _quantised(vectors: NDArray[Any]) -> Table:
    """One byte a number, with a scale for each token, takes a quarter of the memory."""
    vectors = vectors.astype(np.float32, copy=False)
    scales = np.maximum(np.maximum(vectors.max(axis=1), -vectors.min(axis=1)), 1e-9) / 127
    vectors /= scales[:, None]
    return Table(np.rint(vectors, out=vectors).astype(np.int8), scales)
