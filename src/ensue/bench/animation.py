"""Makes a captioned GIF of the spectator's frames."""

import textwrap
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from ensue.bench.trial import Record
from ensue.sim import spectator
from ensue.state.events import Event, Kind

_SPEED = 4
_BAR = 56
_NEWS_TIME = 6.0
"""Simulated seconds for which an event stays in the caption."""
_COLOURS = {
    Kind.DISCOVERY: "#ffd24a",
    Kind.PLAN: "#7fd4ff",
    Kind.DISTURBANCE: "#ff9c5a",
    Kind.FAILURE: "#ff7b7b",
    Kind.SAFETY_STOP: "#ff7b7b",
}


def _caption(record: Record, time: float, last: bool) -> tuple[str, str, str]:
    """The stage, the latest news, and the news's colour."""
    past = [event for event in record.events if event.stamp <= time]
    if last:
        judged = {True: "right", False: "wrong", None: "not judged"}[
            record.truth.success if record.truth else None
        ]
        return (
            record.result.message,
            f"judge: {judged}",
            "#ff7b7b" if judged == "wrong" else "#8fe388",
        )
    stage = next((e.message for e in reversed(past) if e.kind is Kind.STAGE_STARTED), "planning")
    news: list[Event] = [e for e in past if e.kind in _COLOURS and e.stamp > time - _NEWS_TIME]
    if not news:
        return stage, "", "white"
    latest = next((each for each in news if each.kind is Kind.DISCOVERY), news[-1])
    replanned = ", replanned" if latest is not news[-1] and news[-1].kind is Kind.PLAN else ""
    return stage, f"{latest.kind}: {latest.message}{replanned}", _COLOURS[latest.kind]


def write_gif(frames: Path, record: Record, path: Path) -> bool:
    """False if there are no frames to show."""
    begin = min((event.stamp for event in record.events), default=0.0) - 1.0
    shots = [(time, file) for time, file in spectator.frames(frames) if time >= begin]
    large, small = ImageFont.load_default(20), ImageFont.load_default(15)
    pictures = []
    for time, file in shots:
        with Image.open(file) as shot:
            picture = Image.new("RGB", (shot.width, shot.height + _BAR), "#1d2127")
            picture.paste(shot)
        stage, news, colour = _caption(record, time, last=file == shots[-1][1])
        draw, top = ImageDraw.Draw(picture), picture.height - _BAR
        draw.text((12, top + 5), textwrap.shorten(stage, 48), "white", large)
        draw.text((12, top + 32), textwrap.shorten(news, 84, placeholder=" ..."), colour, small)
        draw.text(
            (picture.width - 12, top + 9), f"{time:.0f} s, shown {_SPEED}x", "#9aa4b2", small, "ra"
        )
        pictures.append(picture)
    if not pictures:
        return False
    # One palette for all frames keeps still pixels equal, which is what makes the file small.
    samples = [*pictures[:: max(1, len(pictures) // 12)], pictures[-1]]
    sheet = Image.new("RGB", (pictures[0].width, pictures[0].height * len(samples)))
    for index, sample in enumerate(samples):
        sheet.paste(sample, (0, index * sample.height))
    palette = sheet.quantize(255, Image.Quantize.FASTOCTREE)
    first, *rest = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in pictures)
    durations = [round(1000 / spectator.RATE / _SPEED)] * len(rest) + [3000]
    first.save(path, save_all=True, append_images=rest, duration=durations, loop=0)
    return True
