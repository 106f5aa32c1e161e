"""A few lines for the terminal: how each column was used, and where to look first."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from theory.experiments.audit.diagnosis import Diagnosis, Kind
from theory.experiments.data.examples import Dataset, Role, Use
from theory.experiments.scores import Scores

_SHOWN, _COLUMNS_SHOWN = 10, 40
_TOO_MANY_FORGOTTEN = 0.3


def overview(data: Dataset, scores: Scores, diagnosis: Diagnosis) -> str:
    examples, rows = data.train, np.array(data.names)
    forgotten, kinds = np.count_nonzero(scores.ssft.share > 0.5), Counter(diagnosis.kinds)
    hard = ", ".join(f"{kinds[kind]} {kind}" for kind in Kind if kind is not Kind.TYPICAL)
    suspects = rows[np.argsort(-diagnosis.suspicion, kind="stable")[:_SHOWN]]
    lines = [
        *_columns(data.provenance.uses),
        f"{len(examples)} rows in {len(examples.classes)} classes; "
        f"{forgotten} forgotten in most runs.",
        f"The hard rows look like this: {hard}.",
        f"Most suspect rows: {_listed(suspects)}",
    ]
    if forgotten > _TOO_MANY_FORGOTTEN * len(examples):
        lines.append(
            "Many are forgotten. If the features predict the labels poorly, so do the scores."
        )
    if len(lone := rows[np.bincount(examples.y)[examples.y] == 1]):
        lines.append(
            f"Alone in their class, and so suspect whatever their features: {_listed(lone)}"
        )
    if data.test is not None:
        lines.append(f"The {len(data.test)} images of the test set were not scored.")
    if unread := data.provenance.unread:
        lines.append(f"Left out, as no images of a class: {_listed(unread)}")
    if unlabelled := data.provenance.unlabelled:
        lines.append(f"Left out the rows whose label is missing: {_listed(unlabelled)}")
    return "\n".join(lines)


def _columns(uses: Sequence[Use]) -> Iterator[str]:
    by_role = defaultdict(list)
    for name, role, remark in uses:
        if role.is_feature:
            by_role[role].append(f"{name!r} ({remark})" if remark else repr(name))
    for role, names in by_role.items():
        yield f"Used as {role}: {_listed(names, _COLUMNS_SHOWN)}"
    for name, role, remark in uses:
        if role is Role.IDENTIFIER:
            why = f": {remark}. If it is a feature, add --use {name!r}" if remark else ""
            yield f"Left out the column {name!r} as an identifier{why}."
    unused = defaultdict(list)
    for name, role, remark in uses:
        if role is Role.UNUSED:
            unused[remark].append(repr(name))
    for remark, names in unused.items():
        yield f"Left out, {remark}: {_listed(names, _COLUMNS_SHOWN)}"


def _listed(items: Iterable[object], most: int = _SHOWN) -> str:
    shown = list(map(str, items))
    return ", ".join(shown[:most]) + (f" and {len(shown) - most} more" if len(shown) > most else "")
