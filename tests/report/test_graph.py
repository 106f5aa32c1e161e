from itertools import combinations

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from theory.report.graph import proof_graph, views
from theory.report.outline import Outline
from theory.report.proofs import dependencies, essential
from theory.results.links import reachable


def drawings(results):
    return proof_graph(*dependencies(Outline(results).chapters[0].statements))


def test_a_link_that_a_path_implies_is_dropped():
    path = {("a", "b"): False, ("b", "c"): False}
    assert essential(path | {("a", "c"): False}) == path


def test_a_clean_path_does_not_hide_a_refuted_step():
    links = {("a", "b"): False, ("b", "c"): False, ("a", "c"): True}
    assert essential(links) == links


def test_arrows_show_what_rests_on_a_refuted_step(everything):
    arrows = {(a.source, a.target): a.tainted for d in drawings(everything) for a in d.arrows}
    assert arrows == {
        ("toy.assumption-1.steps.step-0", "toy.lemma-3"): True,
        ("toy.lemma-3", "toy.theorem-1"): True,
        ("toy.lemma-3", "toy.theorem-2.rate"): True,
        ("toy.lemma-13", "toy.theorem-2.rate"): False,
        ("toy.lemma-13", "toy.lemma-31"): False,
    }


def test_a_graph_too_wide_to_read_is_shown_by_theorem(claim, results):
    lemmas = [claim(f"lemma-{k}", uses=["toy.base"]) for k in range(30)]
    run = results(claim("base"), *lemmas, claim("theorem-1", main=True, uses=["toy.lemma-7"]))
    ((drawing,),) = (e.drawings for e in views(*dependencies(Outline(run).chapters[0].statements)))
    assert {box.node.id for box in drawing.boxes} == {"toy.base", "toy.lemma-7", "toy.theorem-1"}


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(st.integers(1, 9), st.sets(st.integers(0, 20), max_size=4)), min_size=1))
def test_every_arrow_is_a_use_every_use_is_a_path_and_no_boxes_overlap(claim, results, parts):
    names = [f"lemma-{number}.part-{index}" for index, (number, _) in enumerate(parts)]
    claims = [
        claim(names[index], uses=[f"toy.{names[used]}" for used in uses if used < index])
        for index, (_, uses) in enumerate(parts)
    ]
    drawn = drawings(results(*claims))
    assert sum(len(list(box.marks())) for each in drawn for box in each.boxes) == len(parts)
    node_of = {c.id: box.node for each in drawn for box in each.boxes for c in box.node.claims}
    below = {node.id: [] for node in node_of.values()}
    for arrow in (arrow for each in drawn for arrow in each.arrows):
        below[arrow.target].append(arrow.source)
        for part in node_of[arrow.target].claims:
            assert arrow.source in {node_of[used].id for used in part.uses}
    for each in claims:
        assert {node_of[used].id for used in each.uses} <= {*reachable(below, node_of[each.id].id)}
    for drawing in drawn:
        for a, b in combinations(drawing.boxes, 2):
            apart = abs(a.x - b.x) >= (a.width + b.width) / 2
            assert apart or abs(a.y - b.y) >= (a.height + b.height) / 2
