"""An audit of assumptions, laid out for a theorist."""

from collections import Counter
from collections.abc import Iterator, Mapping
from fractions import Fraction

from theory._terminal import columns
from theory.orders.audit import AssumptionRow, Audit, FamilyRow
from theory.orders.expression import Order
from theory.orders.finite import MAX_LOG10_D

_STATUSES = ("implied", "not-implied", "never", "undecided")


def audit_lines(section: str, audit: Audit) -> Iterator[str]:
    if audit.by_constants:
        for index, (label, each) in enumerate(audit.by_constants.items()):
            yield from [""] * bool(index)
            yield from audit_lines(f"{section}, with {label}", each)
        return
    yield f"[{section}]"
    yield from _headlines(audit)
    yield from (f"Warning: {warning}" for warning in audit.warnings)
    if audit.assumptions:
        yield ""
        yield from _assumptions(audit)
    if audit.steps:
        yield ""
        yield from _steps(audit)


def _headlines(audit: Audit) -> Iterator[str]:
    if not audit.feasible:
        yield "INFEASIBLE: no family meets the assumptions, so they imply nothing."
        if audit.clash:
            yield f"The smallest clash found: {', '.join(audit.clash)}."
        return
    if audit.best_slack is None:
        yield "Feasible."
    elif audit.best_slack == "0":
        yield "Feasible, with best slack 0: some little-o can hold by logarithms only."
    else:
        slack = Order(Fraction(audit.best_slack))
        yield f"Feasible, with best slack {audit.best_slack}: every little-o can hold by {slack}."
    missed = [f"{name} {_slack(row)}" for name, row in audit.family.items() if not row.holds]
    if missed:
        yield f"THE FAMILY BREAKS THE ASSUMPTIONS: {', '.join(missed)}."
    elif audit.family:
        yield "The family meets every assumption."
    sizes = (audit.least_log10, audit.family_onset_log10 if audit.family else {"d": 1})
    if all(each and each["d"] < 1.01 for each in sizes):  # No assumption asks for a size.
        return
    if audit.assumptions:
        least = _sizes(audit.least_log10)
        yield f"Least size with every little-o's ratio under {audit.level:g}: {least}."
    if audit.family and not missed:
        yield f"Along the family: {_sizes(audit.family_onset_log10)}."


def _sizes(log10s: Mapping[str, float] | None) -> str:
    if log10s is None:
        return f"none up to d = 1e{MAX_LOG10_D}"
    return ", ".join(f"{name} = {power_of_ten(log10s[name])}" for name in "dn" if name in log10s)


def power_of_ten(log10: float) -> str:
    """Two digits of a number that may be past the largest float."""
    whole, rest = divmod(log10, 1)
    digits, carry = f"{10**rest:.1e}".split("e")
    return f"{10**log10:.0f}" if 0 <= log10 < 4 else f"{digits}e{int(whole) + int(carry)}"


def _slack(row: FamilyRow) -> str:
    power, log = Fraction(row.slack), Fraction(row.log_slack)
    by = str(abs(power)) if power else str(Order(log=abs(log))) if log else ""
    if row.holds:
        return f"slack {by}" if by else "met"
    return f"missed by {by}" if by else "missed: same order"


def _assumptions(audit: Audit) -> Iterator[str]:
    rows = [
        (
            name + "*" * row.reading,
            row.relation,
            _slack(audit.family[name]) if name in audit.family else "",
            "" if row.ratio is None else f"{row.ratio:.3g}",
            _redundancy(row),
        )
        for name, row in audit.assumptions.items()
    ]
    titles = ("assumption", "relation", "family", "ratio", "follows from")
    filled = map(any, zip(*rows, strict=True))
    yield from columns([[title * used for title, used in zip(titles, filled, strict=True)], *rows])
    if audit.family:
        yield "  family: the power of d by which the scenario's family meets or misses it."
    if any(row.ratio is not None for row in audit.assumptions.values()):
        yield "  ratio: its small side over its large side, at the scenario's parameters."
    if any(row.reading for row in audit.assumptions.values()):
        yield "  *: a reading of the paper, not its text; left out of the best slack."


def _redundancy(row: AssumptionRow) -> str:
    return "" if row.follows_from is None else ", ".join(row.follows_from) or "(always true)"


def _steps(audit: Audit) -> Iterator[str]:
    counts = Counter[str](row.status for row in audit.steps.values())
    yield f"Steps: {', '.join(f'{counts[each]} {each}' for each in _STATUSES if counts[each])}."
    # Steps that do not follow come last, where a long table leaves the eye.
    ordered = sorted(audit.steps.items(), key=lambda step: _STATUSES.index(step[1].status))
    yield from columns(
        [(row.status, name, f"{row.relation}\n{row.explanation}") for name, row in ordered]
    )
