"""How much a claim that holds has been through, and what was left open."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from theory.report.text import counted, listed
from theory.results.records import ClaimResult, Ladder


@dataclass(frozen=True)
class Coverage:
    """On how many families a check was left open. A ladder along no family counts as one."""

    total: int
    undecided: int
    untried: int
    of_families: bool

    @property
    def nouns(self) -> tuple[str, str]:
        return ("family", "families") if self.of_families else ("ladder", "ladders")

    def share(self, count: int) -> str:
        return f"{count} of {counted(self.total, *self.nouns)}"


def coverage(claims: Iterable[ClaimResult]) -> Coverage:
    ladders = [ladder for claim in claims for ladder in claim.ladders]
    outcomes: dict[str | int, set[str]] = {}
    for index, ladder in enumerate(ladders):
        outcomes.setdefault(ladder.family if ladder.formulas else index, set()).add(ladder.outcome)
    untried = sum(each == {"untried"} for each in outcomes.values())
    left_open = sum(bool(each & {"untried", "undecided"}) for each in outcomes.values())
    of_families = all(ladder.formulas for ladder in ladders)
    return Coverage(len(outcomes), left_open - untried, untried, of_families)


def support(claims: Sequence[ClaimResult]) -> str:
    """What claims that hold have been through."""
    if not (searched := [each for each in claims if not each.proved]):
        return "proved"
    tried, effort = coverage(searched), sum((Counter(e.effort) for e in searched), Counter[str]())
    held, nouns = tried.total - tried.undecided - tried.untried, tried.nouns
    survived = [counted(held, *nouns)] * bool(held)
    survived += [counted(effort[f"{e}s"], e) for e in ("example", "trial") if effort[f"{e}s"] > 1]
    survived = [f"{listed(survived)}{_extent(searched)}"] * bool(survived)
    return "; ".join(
        [f"{len(claims) - len(searched)} of {len(claims)} parts proved"]
        * (len(claims) > len(searched))
        + [f"survived {listed(survived) or 'its check'}"]
        + [f"{tried.share(tried.total - held)} open"] * (held < tried.total)
    )


def _extent(claims: Sequence[ClaimResult]) -> str:
    """The sizes and lengths that they reached, and the probabilities that every one did."""
    ladders = [e for claim in claims for e in claim.ladders if e.outcome == "holds" and e.sizes]
    parts = [f"up to {max(ladders, key=lambda e: e.log10s[-1]).place()}"] if ladders else []
    parts += [f"with {each.reach}" for each in claims if each.reached][:1]
    if finest := [*filter(None, map(finest_probability, claims))]:
        parts.append(f"which say nothing of probabilities below {max(finest):.2g}")
    return "".join(f", {each}" for each in parts)


def finest_probability(claim: ClaimResult) -> float | None:
    """The least that its trials have shown a probability to be under, near its bound."""
    return min((each.high for each in claim.rates if each.is_telling), default=None)


def worst_open(claim: ClaimResult) -> Ladder | None:
    """Of the open ladders, which have no tightest case, the one that ends highest."""
    left = (
        each for each in claim.ladders if each.outcome in ("undecided", "untried") and each.ratios
    )
    return max(left, key=lambda each: each.ratios[-1], default=None)
