"""Builds the XML of SDF and URDF from dicts and sequences."""

from collections.abc import Iterable
from xml.etree.ElementTree import Element, SubElement


class Repeated(list[object]):
    """The contents of several elements with the same tag."""


def add(parent: Element, tag: str, content: object = None, /, **attributes: str) -> Element:
    """Append an element. A dict becomes its children, and a sequence its space-separated text."""
    element = SubElement(parent, tag, attributes)
    if isinstance(content, dict):
        for name, value in content.items():
            for each in value if isinstance(value, Repeated) else [value]:
                add(element, name, each)
    elif content is not None:
        element.text = text(content)
    return element


def text(value: object) -> str:
    if isinstance(value, Iterable) and not isinstance(value, str):
        return " ".join(map(str, value))
    return str(value).lower() if isinstance(value, bool) else str(value)
