"""Short phrases as unit vectors, in which like meanings lie close."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from ensue.model.pretrained import WORDS
from ensue.state.geometry import Array

_MOST_TOKENS = 64
_BATCH = 64


@cache
def _model() -> tuple[Any, Any]:
    """Loaded on first use: a request made of known words needs no model."""
    import onnxruntime
    from tokenizers import Tokenizer

    folder, options = WORDS.folder(), onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.enable_padding()
    tokenizer.enable_truncation(_MOST_TOKENS)
    return tokenizer, onnxruntime.InferenceSession(folder / "onnx" / "model.onnx", options)


def is_word(word: str) -> bool:
    """Whether the model knows a word whole, as it does some 20,000 common ones."""
    tokenizer = _model()[0]
    return any(tokenizer.token_to_id(each) for each in (word, word.removesuffix("s")))


def embed(phrases: Sequence[str]) -> Array:
    """One row for each phrase. Those of like length go together, since a batch is padded."""
    order = np.argsort([len(phrase) for phrase in phrases])
    batches = (order[at : at + _BATCH] for at in range(0, len(order), _BATCH))
    return np.vstack([_pooled([phrases[i] for i in batch]) for batch in batches])[np.argsort(order)]


def _pooled(phrases: list[str]) -> Array:
    """The mean of each phrase's tokens' vectors, at unit length."""
    tokenizer, session = _model()
    batch = tokenizer.encode_batch(phrases)
    ids, mask = np.array([e.ids for e in batch]), np.array([e.attention_mask for e in batch])
    inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
    sums = (session.run(None, inputs)[0] * mask[..., None]).sum(axis=1)
    return sums / np.linalg.norm(sums, axis=1, keepdims=True)
