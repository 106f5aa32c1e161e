"""Compare two runs: what was edited, and what it did to the claims."""

import math
from collections.abc import Iterator

from pydantic import JsonValue

from theory.results.links import marked_below, reading_order
from theory.results.records import Changes, ClaimResult, Drift, Edit, Flip, Results, Shift
from theory.results.scenario import Section
from theory.scenarios.papers import parse_number

# A tightest ratio that moves by less than this factor is the ordinary scatter of a search.
_NOTABLE_FACTOR = 1.25
# Below this, a ratio says only that the bound is loose or that an identity holds to rounding.
_NOTABLE_RATIO = 0.01
# Another processor may move a reading by the first share of itself, through a solver's choice of
# steps. A residual is all noise, so it may move by the second share of the bound after it.
_SOLVERS, _RESIDUALS = 1e-2, 1e-5


def compare(old: Results, new: Results) -> Changes:
    before = {claim.id: claim for claim in old.claims}
    after = {claim.id: claim for claim in new.claims}
    flips = {}
    for name in sorted((before | after).keys() - uncompared(old, new), key=reading_order):
        was, now = (run[name].verdict if name in run else None for run in (before, after))
        doubted, doubtful = (name in run and run[name].suspect for run in (before, after))
        if (was, doubted) != (now, doubtful):
            flips[name] = Flip(id=name, old=was, new=now, was_suspect=doubted, is_suspect=doubtful)
    steady = [name for name in after if name in before and name not in flips]
    # The old run's links bridge the claims that a partial run lacks, and lead to vanished ones.
    graph = {name: claim.uses for name, claim in (before | after).items()}
    for name in steady:
        graph[name] = [*graph[name], *(used for used in before[name].uses if used not in after)]
    downstream = marked_below(graph, flips)
    edits = list(_edits(old, new))
    drifts = () if edits else (_drift(before[name], after[name]) for name in steady)
    return Changes(
        edits=edits,
        verdicts=list(flips.values()),
        shifts=[
            *_slack_shifts(old, new),
            *(shift for name in steady for shift in _shifts(before[name], after[name])),
        ],
        downstream={name: downstream[name] for name in steady if name in downstream},
        readings=[*filter(None, drifts)],
    )


def uncompared(old: Results, new: Results) -> set[str]:
    """The claims that one run has and the other did not select. They have not come or gone."""
    left_out = set()
    for one, other in ((old, new), (new, old)):
        shared = {claim.id for claim in other.claims}
        left_out |= {claim.id for claim in one.claims if _left_out(claim, other)} - shared
    return left_out


def have_a_claim_in_common(old: Results, new: Results) -> bool:
    return bool({claim.id for claim in old.claims} & {claim.id for claim in new.claims})


def _left_out(claim: ClaimResult, results: Results) -> bool:
    return results.partial or (claim.experiment and not results.experiments)


def _edits(old: Results, new: Results) -> Iterator[Edit]:
    for key in ("seed", "profile"):
        if (was := str(getattr(old, key))) != (now := str(getattr(new, key))):
            yield Edit(key=key, old=was, new=now)
    for paper in old.scenario.sections | new.scenario.sections:
        before, after = (_entries(run.scenario.section(paper)) for run in (old, new))
        for key in before | after:
            if before.get(key) != after.get(key):
                yield Edit(key=f"{paper}.{key}", old=before.get(key), new=after.get(key))


def _entries(section: Section) -> dict[str, str]:
    return {
        f"{table}.{key}": _spelled(value)
        for table in ("assumptions", "constants", "family", "parameters", "steps")
        for key, value in getattr(section, table).items()
    }


def _spelled(value: JsonValue) -> str:
    """A value as TOML has it, with 2000 and 2e3 alike and spacing evened out."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list):
        return f"[{', '.join(map(_spelled, value))}]"
    if isinstance(value, int | float):
        return f"{value:.15g}"
    return " ".join(str(value).split())


def _slack_shifts(old: Results, new: Results) -> Iterator[Shift]:
    before, after = _slacks(old), _slacks(new)
    for key, now in after.items():
        if (was := before.get(key, now)) != now:
            yield Shift(id=key, what="slack (power of d)", old=was, new=now)


def _slacks(results: Results) -> dict[str, float]:
    return {
        f"{name}.assumptions.{key}": slack
        for name, paper in results.papers.items()
        if paper.audit is not None
        for key, row in paper.audit.family.items()
        if isinstance(slack := parse_number(row.slack), float)
    }


def _shifts(was: ClaimResult, now: ClaimResult) -> Iterator[Shift]:
    if was.onset and now.onset and was.onset != now.onset:
        yield Shift(id=now.id, what="onset", old=was.onset, new=now.onset)
    if now.verdict == "holds" and was.tightest and now.tightest:
        old, new = was.tightest.ratio or 0.0, now.tightest.ratio or 0.0
        if max(old, new) > max(_NOTABLE_FACTOR * min(old, new), _NOTABLE_RATIO):
            yield Shift(id=now.id, what="tightest ratio", old=old, new=new)


def _drift(was: ClaimResult, now: ClaimResult) -> Drift | None:
    """A run without controls has none of their readings, and one of an old release none at all."""
    for prefix, old, new in (
        ("", was.readings, now.readings),
        ("its control: ", was.control_readings, now.control_readings),
    ):
        for what in old | new if old and new else ():
            if not _agree(old.get(what, []), new.get(what, [])):
                return Drift(id=now.id, what=prefix + what, old=old.get(what), new=new.get(what))
    return None


def _agree(old: list[float], new: list[float]) -> bool:
    def noise(index: int) -> float:
        return _RESIDUALS * max(filter(math.isfinite, map(abs, old[index + 1 :])), default=0)

    return len(old) == len(new) and all(
        repr(a) == repr(b) or math.isclose(a, b, rel_tol=_SOLVERS, abs_tol=noise(index))
        for index, (a, b) in enumerate(zip(old, new, strict=True))
    )
