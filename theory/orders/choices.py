"""What an assumption leaves to its author: the powers that it hides, and its large constants.

As it stands, an assumption is read as weakly as its text allows. A step may ask for more, and a
search for a counterexample has to grant the most.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache, partial

from theory.orders.assumptions import Assumptions
from theory.orders.expression import (
    LOG_D,
    Constant,
    D,
    Expression,
    Hidden,
    Power,
    product,
    spelled,
)
from theory.orders.relations import WEAKEST, Comparison, Relation

Place = tuple[str, int]
"""An assumption, and one of its comparisons."""
Strengths = Mapping[Place, Fraction]

# Strengths are found to hundredths, thirds and eighths, up to the highest power that is allowed.
_PARTS = 600
_GRID = range(-1000 * _PARTS, 1000 * _PARTS + 1)
_HAIR = Fraction(1, 2 * _PARTS)
# Beats every power of log d in the end, and is felt on a ladder.
_PAST_ALL_LOGS = Power(D, Fraction(1, 100))


@dataclass(frozen=True)
class Need:
    """The least strength of a comparison that serves a step."""

    strength: Fraction
    words: str


def at_strengths(assumptions: Assumptions, strengths: Strengths) -> Assumptions:
    return _with(assumptions, {p: _at(assumptions, p).at_strength(s) for p, s in strengths.items()})


def needs(assumptions: Assumptions, step: Relation) -> dict[Place, Need] | None:
    """The least hidden powers from which the step follows; None if no choice serves."""

    def serves(strengths: Strengths) -> bool:
        return at_strengths(assumptions, strengths).imply(step)

    if serves({}):
        return {}
    if (chosen := next(filter(serves, strongest(assumptions)), None)) is None:
        return None
    for place in reversed([*chosen]):
        if serves(fewer := {p: each for p, each in chosen.items() if p != place}):
            chosen = fewer
    for places in ([*chosen], *([place] for place in chosen)):
        lowered = partial(_capped, chosen, places)
        chosen = lowered(_least(lowered, serves))
    return {
        place: Need(
            least,
            _in_words(_at(assumptions, place), least, serves({**chosen, place: least - _HAIR})),
        )
        for place, least in chosen.items()
    }


@lru_cache(maxsize=32)
def strongest(assumptions: Assumptions) -> list[Strengths]:
    """Choices of the hidden powers that can be met, and that cannot be made harder. There are
    several where the powers compete, as in `n = polylog(d)`."""
    places = [place for place, each in _comparisons(assumptions) if each.hidden]

    utmost, known = Fraction(_GRID[-1], _PARTS), dict[Assumptions, bool]()

    def clash(strengths: Strengths) -> bool:
        if (chosen := at_strengths(assumptions, strengths)) not in known:
            known[chosen] = chosen.feasible
        return not known[chosen]

    def raised(*rounds: Sequence[Place]) -> Strengths:
        chosen: Strengths = {}
        for group in rounds:
            at = partial(_floored, chosen, group)
            lowest = min(chosen.get(place, WEAKEST) for place in group)
            if not clash(at(utmost)):
                chosen = at(utmost)
            elif not clash(at(max(lowest, -utmost) + Fraction(1, _PARTS))):
                chosen = at(_least(at, clash) - Fraction(1, _PARTS))
        return chosen

    singly = [[place] for place in places]
    evenly = raised(places, *singly) if places else {}
    # Only a power that is held back by the others can gain from being chosen first.
    firsts = ([place] for place in places if evenly.get(place) != utmost)
    return [evenly, *(raised(first, places, *singly) for first in firsts)] if places else []


def with_growing_constants(assumptions: Assumptions) -> Assumptions:
    """Whatever follows from these by a little-o follows from the assumptions by as wide a constant
    factor as one likes."""
    rule = partial(_growing, Power(LOG_D, Fraction(1, 10)))
    return assumptions.adding({k: r.rewritten(rule) for k, r in assumptions.relations.items()})


def asks_for_a_constant(comparison: Comparison) -> bool:
    """Whether a large or small constant makes it harder to meet, as in d ≥ C n."""
    return comparison.rewritten(partial(_growing, LOG_D)) != comparison


@lru_cache(maxsize=32)
def strictest(assumptions: Assumptions) -> Assumptions:
    """The part of the region that is admissible whatever the author chooses, if it has one."""
    for place, comparison in _comparisons(assumptions):
        stricter = (_with(assumptions, {place: each}) for each in _stricter(comparison))
        assumptions = next((each for each in stricter if each.feasible), assumptions)
    return assumptions


def _stricter(comparison: Comparison) -> Iterator[Comparison]:
    def rule(factor: Expression, part: Expression, is_demanding: bool) -> Expression:
        if not isinstance(part, Hidden) or part.may_vanish or part.kind in ("poly", "Theta"):
            return part
        if part.is_tilde:
            return product(part.of, factor if is_demanding else Power(factor, Fraction(-1)))
        return factor if is_demanding else part

    for factor in (_PAST_ALL_LOGS, Power(LOG_D, Fraction(4)), LOG_D):
        if (harder := comparison.rewritten(partial(rule, factor))) != comparison:
            yield replace(harder, strict=True)
    if asks_for_a_constant(comparison):
        yield replace(comparison, strict=True)


def _growing(factor: Expression, part: Expression, is_demanding: bool) -> Expression:
    if isinstance(part, Constant) and part.is_large == is_demanding:
        return factor if part.is_large else Power(factor, Fraction(-1))
    return part


def _comparisons(assumptions: Assumptions) -> list[tuple[Place, Comparison]]:
    relations = assumptions.relations.items()
    return [((name, i), each) for name, r in relations for i, each in enumerate(r.comparisons)]


def _at(assumptions: Assumptions, place: Place) -> Comparison:
    return assumptions.relations[place[0]].comparisons[place[1]]


def _with(assumptions: Assumptions, changed: Mapping[Place, Comparison]) -> Assumptions:
    if not changed:  # A copy would have to work out its clauses again.
        return assumptions
    relations = {}
    for name, _ in changed:
        relation = assumptions.relations[name]
        comparisons = (changed.get((name, i), each) for i, each in enumerate(relation.comparisons))
        relations[name] = replace(relation, comparisons=tuple(comparisons))
    return assumptions.adding(relations)


def _capped(strengths: Strengths, places: Sequence[Place], level: Fraction) -> Strengths:
    return {**strengths, **{place: min(strengths[place], level) for place in places}}


def _floored(strengths: Strengths, places: Sequence[Place], level: Fraction) -> Strengths:
    floor = level if level >= Fraction(_GRID[0], _PARTS) else WEAKEST
    return {**strengths, **{place: max(strengths.get(place, WEAKEST), floor) for place in places}}


def _least(at: Callable[[Fraction], Strengths], is_enough: Callable[[Strengths], bool]) -> Fraction:
    index = bisect_left(_GRID, True, key=lambda parts: is_enough(at(Fraction(parts, _PARTS))))
    return Fraction(_GRID[0] + index, _PARTS)


def _in_words(comparison: Comparison, strength: Fraction, would_less_do: bool) -> str:
    """If less would do, the true bound lies just below, and is not itself enough."""
    bound = strength - Fraction(would_less_do, _PARTS)
    hidden = comparison.at_strength(Fraction(1)).hidden[0]
    if hidden.is_tilde and bound == 0:
        return "a power of log(d) to spare" if would_less_do else "no logarithm hidden"
    if hidden.is_tilde and bound > 0:
        how = "more than" if would_less_do else "at least"
        return f"a factor of {how} log(d)^{_plain(bound)} to spare"
    if hidden.is_tilde or hidden.power != 1:
        limit = f"{'below' if would_less_do else 'at most'} {-bound}"
    else:
        limit = f"{'above' if would_less_do else 'at least'} {bound}"
    base = hidden.of if hidden.kind == "poly" else hidden.base
    return f"a hidden power of {spelled(base)} that is {limit}"


def _plain(power: Fraction) -> str:
    return str(power) if power.denominator == 1 else f"({power})"
