import random

from metadata.lineage.graph import Graph, Reach


def graph(*arrows):
    ends = (arrow.removesuffix("?").replace(" > ", ".").split(".") for arrow in arrows)
    return Graph((*end, "text_search" if arrow.endswith("?") else "") for end, arrow in zip(ends, arrows, strict=True))


def flat(reached):
    return {
        reach.value: {f"{t}.{c}" for t, columns in found.items() for c in columns} for reach, found in reached.items()
    }


def test_a_filter_column_reaches_the_whole_table_and_a_value_only_its_own():
    lineage = graph("a.x > b.x", "a.flag > b.", "b.x > c.x", "b.y > c.y", "b. > c.count")
    assert flat(lineage.affected("a", "x")) == {"direct": {"b.x"}, "indirect": {"c.x"}, "potential": set()}
    assert flat(lineage.affected("a", "flag"))["indirect"] == {"c.x", "c.y", "c.count"}


def test_what_lies_past_a_doubt_is_potential_unless_it_is_reached_for_certain():
    lineage = graph("a.x > b.x?", "b.x > c.x", "b.x > d.x", "a.x > d.x", "a.* > e.*", "e.x > f.x", "e.y > f.y")
    assert flat(lineage.affected("a", "x")) == {
        "direct": {"d.x"},
        "indirect": set(),
        "potential": {"b.x", "c.x", "e.x", "f.x"},
    }


def test_any_graph_with_cycles_gives_its_closure():
    chance = random.Random(9)
    for _ in range(50):
        pairs = [(chance.randrange(12), chance.randrange(12), chance.choice(["", "", "?"])) for _ in range(20)]
        certain, every = {0}, {0}
        for _round in range(12):
            certain |= {to for start, to, doubt in pairs if start in certain and not doubt}
            every |= {to for start, to, _doubt in pairs if start in every}
        found = graph(*(f"{start}.x > {to}.x{doubt}" for start, to, doubt in pairs)).affected("0", "x")
        assert {*found[Reach.DIRECT], *found[Reach.INDIRECT]} == set(map(str, certain - {0}))
        assert set(found[Reach.POTENTIAL]) == set(map(str, every - certain))
