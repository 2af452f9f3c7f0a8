"""Reads URDF and SRDF files, plain or xacro, and answers questions about their tree."""

import importlib.metadata
import itertools
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from xml.parsers.expat import ExpatError

import xacro


def resolve(uri: str, beside: Path) -> Path:
    """Find ``package://`` files in a sourced ROS workspace or in a cmeel wheel."""
    if not uri.startswith("package://"):
        return (beside.parent / Path(uri.removeprefix("file://")).expanduser()).resolve()
    inside = Path("share") / uri.removeprefix("package://")
    prefixes = [Path(each) for each in os.environ.get("AMENT_PREFIX_PATH", "").split(":") if each]
    wheel = importlib.metadata.distribution("example-robot-data").locate_file("cmeel.prefix")
    found = (prefix / inside for prefix in (*prefixes, Path(str(wheel))))
    return next((path for path in found if path.exists()), Path(uri))


def merge(paths: Sequence[Path], arguments: Mapping[str, str]) -> Element:
    """One document with the elements of all the files, and each mesh by its absolute path."""
    merged = Element("robot", name="robot")
    for path in paths:
        try:
            if path.suffix == ".xacro":
                expanded = xacro.process_file(str(path), mappings=dict(arguments))
                root = ElementTree.fromstring(expanded.toxml())
            else:
                root = ElementTree.parse(path).getroot()
        except (OSError, ElementTree.ParseError, ExpatError, xacro.XacroException) as error:
            raise ValueError(f"cannot read {path}: {error}") from None
        for mesh in root.iter("mesh"):
            mesh.set("filename", str(resolve(mesh.attrib["filename"], path)))
        merged.extend(each for each in root if each.tag not in ("gazebo", "ros2_control"))
    return merged


def names(document: Element, tag: str) -> list[str]:
    return [each.attrib["name"] for each in document.findall(tag)]


def joint_links(description: Element) -> dict[str, tuple[str, str]]:
    """Each joint's parent link and child link."""
    return {
        joint.attrib["name"]: (
            joint.findall("parent")[0].attrib["link"],
            joint.findall("child")[0].attrib["link"],
        )
        for joint in description.findall("joint")
    }


def root_link(description: Element) -> str:
    children = {child for _, child in joint_links(description).values()}
    roots = [link for link in names(description, "link") if link not in children]
    if len(roots) != 1:
        raise ValueError(f"urdf: the links must form one tree, but its roots are: {roots}")
    return roots[0]


def links_beyond(description: Element, joint: str) -> list[str]:
    """The links that a joint moves, its own child first."""
    pairs = joint_links(description)
    links = [pairs[joint][1]]
    for link in links:
        links.extend(child for parent, child in pairs.values() if parent == link)
    return links


def chain(description: Element, tip: str) -> list[str]:
    """The joints that can move, from the root to a link."""
    above = {child: (name, parent) for name, (parent, child) in joint_links(description).items()}
    fixed = names(description, "joint[@type='fixed']")
    joints = []
    while tip in above:
        joint, tip = above.pop(tip)
        joints.append(joint)
    return [joint for joint in reversed(joints) if joint not in fixed]


def group_joints(description: Element, semantics: Element, group: str) -> set[str]:
    """The joints of an SRDF group, however it lists them."""
    element = next(each for each in semantics.findall("group") if each.get("name") == group)
    links, joints = names(element, "link"), set(names(element, "joint"))
    joints |= {name for name, (_, child) in joint_links(description).items() if child in links}
    for each in element.findall("chain"):
        ends = (set(chain(description, each.attrib[end])) for end in ("tip_link", "base_link"))
        joints |= set.difference(*ends)
    return joints.union(*(group_joints(description, semantics, g) for g in names(element, "group")))


def touching(description: Element) -> list[tuple[str, str]]:
    """The pairs of links that are fixed to each other, or have but one moving joint between."""
    pairs, fixed = joint_links(description), names(description, "joint[@type='fixed']")
    above = {child: parent for name, (parent, child) in pairs.items() if name in fixed}

    def body(link: str) -> str:
        return body(above[link]) if link in above else link

    joined = {frozenset(map(body, ends)) for ends in pairs.values()}
    solid = itertools.combinations(names(description, "link[collision]"), 2)
    return [pair for pair in solid if frozenset(map(body, pair)) in joined]
