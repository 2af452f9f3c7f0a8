"""A real language model behind a real llama.cpp server.

``python tests/small_model.py`` fetches and converts the model, and prints where it is.
"""

import contextlib
import json
import os
import socket
import subprocess
import time
import urllib.request
from pathlib import Path

import numpy as np

from ensue.model.pretrained import Pretrained

SMALL = Pretrained(
    "HuggingFaceTB/SmolLM2-135M-Instruct",
    ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"),
    "ENSUE_TEST_CHAT_MODEL",
)


def converted():
    """The model in llama.cpp's format, with 8-bit weights."""
    folder = SMALL.folder()
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "ensue")
    path = cache / f"chat-{folder.name}.gguf"
    if not path.exists():
        cache.mkdir(parents=True, exist_ok=True)
        convert(folder, unfinished := path.with_suffix(f".{os.getpid()}"))
        unfinished.rename(path)
    return path


def convert(folder, path):
    import gguf
    from safetensors.torch import load_file

    config, tokenizer, chat = (json.loads((folder / name).read_text()) for name in SMALL.files[:3])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    out = gguf.GGUFWriter(path, "llama")
    out.add_block_count(config["num_hidden_layers"])
    out.add_context_length(config["max_position_embeddings"])
    out.add_embedding_length(config["hidden_size"])
    out.add_feed_forward_length(config["intermediate_size"])
    out.add_head_count(heads["q_proj"])
    out.add_head_count_kv(heads["k_proj"])
    out.add_rope_freq_base(config["rope_theta"])
    out.add_layer_norm_rms_eps(config["rms_norm_eps"])

    vocabulary, merges = tokenizer["model"]["vocab"], tokenizer["model"]["merges"]
    tokens = sorted(vocabulary, key=vocabulary.get)
    special, sorts = {each["content"] for each in tokenizer["added_tokens"]}, gguf.TokenType
    out.add_tokenizer_model("gpt2")
    out.add_tokenizer_pre("smollm")
    out.add_token_list(tokens)
    out.add_token_types([sorts.CONTROL if each in special else sorts.NORMAL for each in tokens])
    out.add_token_merges([each if isinstance(each, str) else " ".join(each) for each in merges])
    out.add_bos_token_id(config["bos_token_id"])
    out.add_eos_token_id(config["eos_token_id"])
    out.add_add_bos_token(False)
    out.add_chat_template(chat["chat_template"])

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, tensor in load_file(folder / "model.safetensors").items():
        weights, form = tensor.float().numpy(), None
        if count := heads.get(name.split(".")[-2]):
            # The hub's rotary embedding pairs each head's halves, and llama.cpp's its neighbours.
            order = np.arange(len(weights)).reshape(count, 2, -1).transpose(0, 2, 1)
            weights = weights[order.ravel()]
        if weights.ndim == 2:
            form = gguf.GGMLQuantizationType.Q8_0
            weights = gguf.quantize(weights, form)
        out.add_tensor(names.get_name(name, (".weight",)), weights, raw_dtype=form)
    out.write_header_to_file()
    out.write_kv_data_to_file()
    out.write_tensors_to_file()
    out.close()


@contextlib.contextmanager
def llama_server(log, key):
    """Gives the address of a server on loopback, which asks for a key."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    options = f"--host 127.0.0.1 --port {port} --threads 1 --parallel 1 --ctx-size 4096"
    command = ["llama-server", "--model", converted(), "--api-key", key, *options.split()]
    with log.open("w") as file, subprocess.Popen(command, stdout=file, stderr=file) as server:
        try:
            limit = time.monotonic() + 120
            while "listening" not in log.read_text() or not is_healthy(port):
                assert server.poll() is None and time.monotonic() < limit, log.read_text()
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()


def is_healthy(port):
    with contextlib.suppress(OSError), urllib.request.urlopen(f"http://127.0.0.1:{port}/health"):
        return True
    return False


if __name__ == "__main__":
    print(converted())
