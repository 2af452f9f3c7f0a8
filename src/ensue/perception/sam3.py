"""The ``sam3`` segmenter: SAM 3 is prompted with the domain's names for kinds and their parts."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import torch
from PIL import Image
from transformers import Sam3Model, Sam3Processor
from transformers.utils import logging

from ensue.model.domain import Domain
from ensue.model.files import InputError
from ensue.perception.clusters import Clusterer
from ensue.perception.frames import Colours, Frame, Segment
from ensue.perception.proposals import Proposal, segments
from ensue.perception.segmenters import Setup

MODEL, VARIABLE = "facebook/sam3", "ENSUE_SAM3_MODEL"
_LIKELY = 0.5
_TOKENS = 32
"""The length of a prompt, to which the model was trained."""


@dataclass(frozen=True)
class Prompt:
    text: str
    kind: str
    part: str = ""


def prompts(domain: Domain) -> list[Prompt]:
    """Each kind's name and words, and its name with each of its named parts."""
    found = []
    for name, kind in domain.kinds.items():
        found += [Prompt(text.replace("_", " "), name) for text in (name, *kind.words)]
        found += [
            Prompt(f"{name} {part}".replace("_", " "), name, part) for part in kind.named_parts
        ]
    return list(dict.fromkeys(found))


def _load() -> tuple[Any, Any]:
    logging.disable_progress_bar()
    logging.set_verbosity_error()
    name = os.path.expanduser(os.environ.get(VARIABLE) or MODEL)  # noqa: PTH111
    try:
        loaded: Any = Sam3Model.from_pretrained(name, output_loading_info=True)
        processor = Sam3Processor.from_pretrained(name)
    except Exception as error:  # Each layer under transformers has errors of its own.
        cause = str(error).strip().partition("\n")[0]
        raise InputError(
            f"the model {name} cannot be loaded ({cause}); ask for access on its Hugging Face "
            f"page and run `hf auth login`, or set {VARIABLE} to a folder that holds it"
        ) from None
    model, report = loaded
    if missing := report["missing_keys"]:
        raise InputError(f"{name} is not a whole SAM 3: it lacks {len(missing)} of its weights")
    return model.eval(), processor


class Sam3:
    """The prompts are encoded once, and each image once for all of them."""

    def __init__(self, asked: list[Prompt]) -> None:
        self.device = "cuda" if torch.cuda.is_available() else "cpu"
        model, self._processor = _load()
        self._model, self._texts = model.to(self.device), {}
        for prompt in asked:
            tokens = self._processor.tokenizer(
                prompt.text,
                padding="max_length",
                max_length=_TOKENS,
                truncation=True,
                return_tensors="pt",
            ).to(self.device)
            with torch.inference_mode():
                text = self._model.get_text_features(tokens.input_ids, tokens.attention_mask)
            self._texts[prompt] = {"text_embeds": text, "attention_mask": tokens.attention_mask}

    @torch.inference_mode()
    def propose(self, colours: Colours) -> list[Proposal]:
        image = self._processor(images=Image.fromarray(colours), return_tensors="pt")
        vision = self._model.get_vision_features(image.pixel_values.to(self.device))
        proposals = []
        for prompt, text in self._texts.items():
            (found,) = self._processor.post_process_instance_segmentation(
                self._model(vision_embeds=vision, **text),
                threshold=_LIKELY,
                target_sizes=[colours.shape[:2]],
            )
            masks = found["masks"].bool().cpu().numpy()
            proposals += [
                Proposal(prompt.kind, score, mask, prompt.part)
                for score, mask in zip(found["scores"].tolist(), masks, strict=True)
                if mask.any()
            ]
        return proposals


class Sam3Segmenter:
    def __init__(self, setup: Setup) -> None:
        self._model = Sam3(prompts(setup.domain))
        self._clusterer = Clusterer(setup.site, setup.robot)

    def segment(self, frame: Frame) -> Iterator[Segment]:
        proposals = self._model.propose(frame.need_picture().colours)
        return segments(frame, self._clusterer.clusters(frame), proposals)
