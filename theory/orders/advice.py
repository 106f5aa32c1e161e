"""Notice symbols that are probably not what their author meant."""

import re
from collections import Counter
from collections.abc import Collection, Iterator

from theory.errors import did_you_mean
from theory.notation.spelling import GREEK_NAMES
from theory.orders.family import Family
from theory.orders.relations import Relation


def doubts(relations: Collection[Relation], family: Family) -> Iterator[str]:
    counts = Counter(name for each in relations for name in each.symbols)
    known = ["d", *counts]
    for name, count in counts.items():
        if name in family.formulas:
            continue
        splits = ((a, name[len(a) :]) for a in known if name.startswith(a))
        run_together = next((f"{a} {b}" for a, b in splits if b in known), None)
        if advice := misread(name):
            yield advice
        elif count == 1:
            is_greek = name.partition("_")[0] in GREEK_NAMES
            hint = (
                f" Did you mean {run_together!r}?"
                if run_together
                else ""
                if is_greek
                else did_you_mean(name, known)
            )
            yield f"{name} appears only once.{hint}"
        elif run_together:
            yield f"{name} is one symbol. Did you mean {run_together!r}?"


def misread(name: str) -> str | None:
    """Advice for a free symbol that is named like a constant or a logarithm."""
    if re.fullmatch(r"[Cc](_?[0-9]+|(_prime)+)?", name):
        size = "large" if name[0] == "C" else "small"
        return (
            f"{name} is read as a quantity that may grow or shrink with d. "
            f'If it is a constant, put {name} = "{size}" in [<paper>.constants].'
        )
    if found := re.fullmatch(r"(?i)(?:log|ln)_(\w+)", name):
        return (
            f"{name} is read as a free quantity, tied to nothing. "
            f"If it is a logarithm, write it as one, like log({found[1]})."
        )
    return None
