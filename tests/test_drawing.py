"""Task graphs as SVG."""

from xml.etree import ElementTree

from hypothesis import given
from hypothesis import strategies as st

from ensue.report.drawing import Edge, Node, draw_graph

SVG = "{http://www.w3.org/2000/svg}"


@given(st.lists(st.text(), min_size=1, max_size=6), st.data())
def test_any_graph_is_well_formed_with_no_two_labels_in_one_place(labels, data):
    ends = st.integers(0, len(labels) - 1)
    pairs = data.draw(st.lists(st.tuples(ends, ends), max_size=12))
    edges = [Edge(*pair, f"<b>{n}</b>") for n, pair in enumerate(pairs)]
    svg = ElementTree.fromstring(draw_graph([Node(each, each) for each in labels], edges))
    texts = list(svg.iter(f"{SVG}text"))
    assert {edge.label for edge in edges} <= {each.text for each in texts}
    places = [(float(each.get("x")), float(each.get("y"))) for each in texts]
    assert len(set(places)) == len(places)
    assert all(0 < x < int(svg.get("width")) and 0 < y < int(svg.get("height")) for x, y in places)
    assert sum("data-node" in each.attrib for each in svg) == len(labels)
