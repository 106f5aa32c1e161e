from itertools import combinations

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from theory.report.graph import essential, proof_graph
from theory.report.outline import Outline


def drawings(results):
    return proof_graph(Outline(results).chapters[0].statements)


def test_a_link_that_a_path_implies_is_dropped():
    path = {("a", "b"): False, ("b", "c"): False}
    assert essential(path | {("a", "c"): False}) == path


def test_a_clean_path_does_not_hide_a_refuted_step():
    links = {("a", "b"): False, ("b", "c"): False, ("a", "c"): True}
    assert essential(links) == links


def test_arrows_show_what_rests_on_a_refuted_step(everything):
    arrows = {(a.source, a.target): a.tainted for d in drawings(everything) for a in d.arrows}
    assert arrows == {
        ("toy.assumption-1", "toy.lemma-3"): True,
        ("toy.lemma-3", "toy.theorem-1"): True,
        ("toy.lemma-3", "toy.theorem-2"): True,
        ("toy.lemma-13", "toy.theorem-2"): False,
        ("toy.lemma-13", "toy.lemma-31"): False,
    }


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(st.integers(1, 9), st.sets(st.integers(0, 20), max_size=4)), min_size=1))
def test_boxes_never_overlap_even_where_statements_use_each_other(claim, results, parts):
    names = [f"lemma-{number}.part-{index}" for index, (number, _) in enumerate(parts)]
    claims = [
        claim(names[index], uses=[f"toy.{names[used]}" for used in uses if used < index])
        for index, (_, uses) in enumerate(parts)
    ]
    drawn = drawings(results(*claims))
    assert sum(len(list(box.marks())) for each in drawn for box in each.boxes) == len(parts)
    for drawing in drawn:
        for a, b in combinations(drawing.boxes, 2):
            apart = abs(a.x - b.x) >= (a.width + b.width) / 2
            assert apart or abs(a.y - b.y) >= (a.height + b.height) / 2
