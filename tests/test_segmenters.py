"""The segmenters that take their names from a model of the colour image: sam3 and detections."""

import string

import numpy as np
import pytest
from recordings import LEFT, RIGHT, drawn, frame_of

from ensue.model.domain import Domain
from ensue.model.files import InputError
from ensue.model.kinds import Kind
from ensue.perception.clusters import Clusterer
from ensue.perception.detections import DetectionsSegmenter
from ensue.perception.frames import Sighting
from ensue.perception.perceiver import Perceiver
from ensue.perception.proposals import Proposal, segments
from ensue.perception.segmenters import Setup, make_segmenter

KINDS = {"pot": Kind(words=("sauce pan",), named_parts=("handle",)), "soup_can": Kind()}
SETUP = Setup(Domain(kinds=KINDS))
BESIDE = np.s_[50:70, 70:90]


def boxed(name, block, score=0.9, slack=6):
    rows, columns = block
    middle = (columns.start + columns.stop - 1) / 2, (rows.start + rows.stop - 1) / 2
    size = columns.stop - columns.start + slack, rows.stop - rows.start + slack
    return Sighting(name, score, middle, size)


def detected(blocks, *sightings):
    found = Perceiver(DetectionsSegmenter(SETUP)).observe(frame_of(*blocks, sightings=sightings))
    return sorted(found.detections, key=lambda each: each.shape.centre[0])


def test_a_loose_box_names_its_object_and_leaves_the_other_unknown():
    pot, other = detected((LEFT, RIGHT), boxed("Sauce Pan", LEFT, slack=12))
    assert (pot.kind, other.kind) == ("pot", "unknown")
    assert pot.shape.box.size == pytest.approx((0.055, 0.055, 0.05), abs=0.003)


def test_boxes_split_objects_that_touch():
    for boxes, kinds in (
        ((boxed("pot", LEFT), boxed("soup can", BESIDE)), ["pot", "soup_can"]),
        ((boxed("pot", LEFT, slack=0),), ["pot", "unknown"]),
    ):
        found = detected((LEFT, BESIDE), *boxes)
        assert [each.kind for each in found] == kinds
        assert [each.shape.box.size[0] for each in found] == pytest.approx([0.055] * 2, abs=0.004)


@pytest.mark.parametrize(
    "sightings",
    [
        [boxed("pot", LEFT, 0.1)],
        [boxed("giraffe", LEFT)],
        [boxed("pot", LEFT, 0.61), boxed("soup_can", LEFT, 0.6)],
        [boxed("pot", RIGHT)],
        [Sighting("pot", 0.9, (np.nan, 60), (20, 20)), Sighting("pot", 0.9, (1e9, -1e9), (0, 0))],
    ],
)
def test_nothing_is_named_on_poor_evidence(sightings):
    assert [each.kind for each in detected([LEFT], *sightings)] == ["unknown"]


def test_a_part_is_measured_and_given_to_its_object():
    handle, whole = np.s_[57:63, 70:90], np.s_[50:70, 50:90]
    (pot,) = detected((LEFT, handle), boxed("pot", whole), boxed("pot handle", handle, slack=0))
    (part,) = pot.parts
    assert part.name == "handle"
    assert part.shape.box.size[:2] == pytest.approx((0.055, 0.016), abs=0.004)


def test_a_mask_that_spills_is_trimmed_and_one_of_a_flat_thing_is_kept():
    frame, masks = frame_of(LEFT), np.zeros((2, 120, 160), bool)
    masks[0, 47:73, 47:73] = masks[1][RIGHT] = True
    proposals = Proposal("pot", 0.9, masks[0]), Proposal("soup_can", 0.8, masks[1])
    found = segments(frame, Clusterer().clusters(frame), proposals)
    assert {each.kind: each.mask.sum() for each in found} == {"pot": 400, "soup_can": 18 * 18}


@pytest.fixture(scope="module")
def tiny_sam3(tmp_path_factory):
    """The real classes with random weights. It is sure of whatever it proposes."""
    import torch
    import transformers as hub

    small = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2}
    backbone = {
        "model_type": "sam3_vit_model",
        "image_size": 112,
        "pretrain_image_size": 112,
        "window_size": 4,
    }
    backbone |= small | {"num_hidden_layers": 1, "global_attn_indexes": [0]}
    config = hub.Sam3Config(
        vision_config={"backbone_config": backbone, "fpn_hidden_size": 32},
        text_config=small | {"vocab_size": 64, "num_hidden_layers": 1},
        geometry_encoder_config=small | {"num_layers": 1},
        detr_encoder_config=small | {"num_layers": 1},
        detr_decoder_config=small | {"num_layers": 1, "num_queries": 3},
        mask_decoder_config={"hidden_size": 32, "num_attention_heads": 2},
        initializer_range=0.3,
    )
    torch.manual_seed(0)
    model, folder = hub.Sam3Model(config), tmp_path_factory.mktemp("sam3")
    model.save_pretrained(folder)
    letters = [each + end for each in string.ascii_lowercase for end in ("", "</w>")]
    vocabulary = {each: n for n, each in enumerate([*letters, "<|startoftext|>", "<|endoftext|>"])}
    images = hub.Sam3ImageProcessor(size={"height": 112, "width": 112})
    hub.Sam3Processor(images, hub.CLIPTokenizer(vocabulary, [])).save_pretrained(folder)
    return folder


def test_sam3_with_shared_encodings_proposes_what_plain_calls_do(tiny_sam3, monkeypatch):
    import torch
    from transformers import Sam3Model, Sam3Processor

    from ensue.perception import sam3

    monkeypatch.setenv(sam3.VARIABLE, str(tiny_sam3))
    monkeypatch.setattr(sam3, "_LIKELY", 0.0)
    prompts, (colours, _) = sam3.prompts(SETUP.domain), drawn(LEFT)
    assert [each.text for each in prompts] == ["pot", "sauce pan", "pot handle", "soup can"]
    model, processor = (each.from_pretrained(tiny_sam3) for each in (Sam3Model, Sam3Processor))
    with torch.inference_mode():
        outputs = model(**processor(images=colours, text="pot handle", return_tensors="pt"))
    (plain,) = processor.post_process_instance_segmentation(outputs, 0.0, 0.5, [(120, 160)])
    shown = plain["masks"].flatten(1).any(1).bool()
    handles = [each for each in sam3.Sam3(prompts).propose(colours) if each.part == "handle"]
    assert shown.any()
    assert [each.score for each in handles] == pytest.approx(plain["scores"][shown].tolist(), 1e-3)
    assert (
        np.array([each.mask for each in handles]) == plain["masks"][shown].numpy()
    ).mean() > 0.99
    seen = Perceiver(make_segmenter("sam3", SETUP)).observe(frame_of(LEFT)).detections
    assert any(each.shape.top == pytest.approx(0.05, abs=0.003) for each in seen)


def test_a_sam3_that_cannot_be_loaded_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("ENSUE_SAM3_MODEL", str(tmp_path))
    with pytest.raises(InputError, match=f"{tmp_path} cannot be loaded.*ENSUE_SAM3_MODEL"):
        make_segmenter("sam3", SETUP)
