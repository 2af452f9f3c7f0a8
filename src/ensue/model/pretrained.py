"""Pretrained models, from the Hugging Face hub or a folder. ``./run setup`` fetches these."""

import os
from dataclasses import dataclass
from pathlib import Path

from ensue.model.files import InputError


@dataclass(frozen=True)
class Pretrained:
    name: str
    """On the hub."""
    files: tuple[str, ...]
    variable: str
    """The environment variable that names another model of the same sort, or a folder with one."""

    def folder(self) -> Path:
        """Where its files are. The network is used only if they are not on this machine yet."""
        import huggingface_hub

        name = os.environ.get(self.variable) or self.name
        if (folder := Path(name).expanduser()).is_dir():
            return folder
        try:
            for file in self.files:
                cached = huggingface_hub.try_to_load_from_cache(name, file)
                if not isinstance(cached, str):
                    cached = huggingface_hub.hf_hub_download(name, file)
                folder = Path(cached).parents[file.count("/")]
        except Exception as error:  # The hub's client passes on those of its HTTP library.
            cause = str(error).strip().partition("\n")[0]
            raise InputError(
                f"the model {name} cannot be fetched ({cause}); connect this machine once, "
                f"or set {self.variable} to a folder with {', '.join(self.files)}"
            ) from None
        return folder


WORDS = Pretrained(
    "Xenova/all-MiniLM-L6-v2", ("tokenizer.json", "onnx/model.onnx"), "ENSUE_WORD_MODEL"
)
PICTURES = Pretrained(
    "facebook/dinov2-small", ("config.json", "model.safetensors"), "ENSUE_PICTURE_MODEL"
)

if __name__ == "__main__":
    for each in (WORDS, PICTURES):
        each.folder()
