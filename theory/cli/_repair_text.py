"""A repair, laid out for a theorist."""

from collections.abc import Iterator

from theory._terminal import columns
from theory.cli._audit_text import power_of_ten
from theory.studies.repair.proposal import Cost, Repair


def repair_lines(paper: str, repair: Repair) -> Iterator[str]:
    yield f"\n[{paper}]"
    if repair.add or repair.weaken:
        rows = [("", "", "best slack", "least d"), ("as it stands", "", *_cost(repair.before))]
        rows += [(f"weaken {name}", text, "", "") for name, text in repair.weaken.items()]
        rows += [
            (f"add {name}", text, *_cost(repair.costs[name])) for name, text in repair.add.items()
        ]
        yield from columns([*rows, ("with all of it", "", *_cost(repair.after))])
    else:
        yield "Nothing to add."
    for title, names in (
        ("Steps that now follow", repair.mended),
        ("The family needs", [f"{name} = {text}" for name, text in repair.family.items()]),
        ("It excludes what refuted", repair.excluded),
        ("NO ADDITION WAS FOUND to exclude what refuted", repair.unexcluded),
    ):
        yield from [f"{title}: {', '.join(names)}."] * bool(names)
    if repair.unmended:
        yield "Steps that STILL DO NOT FOLLOW:"
        yield from columns([(name, _why(repair, name)) for name in repair.unmended])
    if repair.theorems:
        yield "The main claims, searched under it:"
        yield from columns([(verdict, id) for id, verdict in repair.theorems.items()])


def _cost(cost: Cost) -> tuple[str, str]:
    size = "none" if cost.least_log10_d is None else power_of_ten(cost.least_log10_d)
    return cost.best_slack or "no limit", size


def _why(repair: Repair, step: str) -> str:
    if step not in repair.obstacles:
        return "it is undecided, or cannot hold together with the other steps"
    if not (options := repair.obstacles[step]):
        return "it can never hold, and no one assumption is in its way"
    first = options[0]
    return (
        f"it can never hold under {first.assumption}, whose least weakening is {first.weakened}.\n"
        "That would cost another step, or all the slack."
    )
