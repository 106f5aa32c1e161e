"""Under `--controls`, each comparison has to be shown able to fail."""

import pytest
from hypothesis import given

from theory.strategies import reals


def never(rng, trials):
    return rng.random(trials) > 2


SECONDS = {
    "a measured side of 0": lambda evidence, broken: evidence.at_most(2 * broken, 1, "second"),
    "constant sides": lambda evidence, broken: evidence.at_most(0.5 + broken, 1, "second"),
    "a condition": lambda evidence, broken: evidence.require(not broken, "second"),
    "an event that never happens": lambda evidence, broken: evidence.probability_at_most(
        lambda rng, trials: never(rng, trials) | broken, 0.1, "second"
    ),
    "a ladder of zeros": lambda evidence, broken: evidence.ladder(
        lambda d: (d * broken, 1), "second"
    ),
}


@pytest.mark.parametrize("second", SECONDS.values(), ids=SECONDS)
@pytest.mark.parametrize("is_guarded", [False, True])
def test_an_inert_comparison_needs_the_control_to_break_it(judge, second, is_guarded):
    @given(x=reals(0, 1))
    def check(evidence, x):
        evidence.at_most(x, evidence.choose(1, control=0.1), "first")
        second(evidence, evidence.choose(False, control=is_guarded))

    result = judge(check, control="a tighter bound", examples=10)
    assert (result.verdict, result.control) == ("holds", "caught" if is_guarded else "missed")
    assert [each.partition(" at test_controls.py:")[0] for each in result.unguarded] == [
        "second"
    ] * (not is_guarded)


def test_a_comparison_whose_sides_move_needs_no_control_of_its_own(judge):
    @given(x=reals(0, 1))
    def check(evidence, x):
        evidence.at_most(x, evidence.choose(1, control=0.1))
        evidence.at_least(x + 1, 0)

    assert judge(check, control="a tighter bound", examples=20).control == "caught"


def test_one_helper_called_from_two_lines_is_two_comparisons(judge):
    def bounded(evidence, value, what):
        evidence.at_most(value, 1, what)

    def check(evidence):
        bounded(evidence, evidence.choose(0, control=2), "first")
        bounded(evidence, 0, "second")

    (unguarded,) = judge(check, control="the first is 2").unguarded
    assert unguarded.startswith("second")


def test_with_no_control_an_inert_comparison_is_still_found(judge):
    assert judge(lambda evidence: evidence.at_most(0, 1)).control == "missed"
    assert judge(lambda evidence: evidence.at_most(0.5, 1)).control is None
