"""Forgetting scores for a user's own data, and the CSV file that holds them."""

import csv
import io
import math
import re
from contextlib import suppress
from pathlib import Path

import numpy as np

from theory._files import read_text
from theory.errors import InputError
from theory.experiments.data.examples import Dataset, Examples
from theory.experiments.second_split import Scores
from theory.experiments.training.recipe import Model, Recipe, Schedule, Stages

# Forgetting takes steps, not epochs, so a small table gets small batches.
_STEPS_PER_EPOCH = 14
_BATCH_SIZES = (8, 256)
# The papers' rate, at the batch size for which we chose it. Smaller batches are noisier.
_RATE, _RATE_BATCH = 0.1, 64

_HEADER = ("row", "label", "fslt", "ssft", "forgotten", "suspicion", "learned")
_SUSPECTS_SHOWN = 10
_TOO_MANY_FORGOTTEN = 0.3

_NUMBER = re.compile(r"[+-]?\d+([.,]\d+)?")
# A spreadsheet may also start a cell after a semicolon, a tab or a line break, quoted or not.
_FORMULA = re.compile(r"(?:^|(?<=[;\t\r\n]))(?=[\s\"]*[=+\-@＝＋－＠])")


def default_stages(rows: int, *, model: Model, epochs: int, rate: float | None = None) -> Stages:
    """The paper's recipe, scaled to the table, with a second stage that never stops early.

    An easy second half is fitted within a few epochs, long before the first is forgotten.
    """
    batch_size = int(np.clip(rows / 2 / _STEPS_PER_EPOCH, *_BATCH_SIZES))
    if rate is None:
        rate = _RATE * min(1, batch_size / _RATE_BATCH)
    return tuple(
        Recipe(
            model=model,
            rate=rate,
            schedule=Schedule.TRIANGULAR,
            batch_size=batch_size,
            epochs=epochs,
            perfect_epochs=perfect_epochs,
        )
        for perfect_epochs in (5, None)
    )


def scores_csv(examples: Examples, scores: Scores) -> str:
    """One row per example, in order. A time is empty if its event never happened."""
    fslt, ssft = scores.fslt, scores.ssft
    columns = (fslt.mean, ssft.mean, ssft.share, scores.suspicion, fslt.share)
    labels = [as_text(name) for name in examples.classes]
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(_HEADER)
    for row, (y, *values) in enumerate(zip(examples.y, *columns, strict=True), start=1):
        writer.writerow([row, labels[y], *("" if math.isnan(v) else f"{v:.6g}" for v in values)])
    return text.getvalue()


def check_replaceable(path: Path) -> None:
    """Refuse to put scores in place of anything but earlier scores, or an empty file."""
    if not path.exists() or not path.stat().st_size:
        return
    with suppress(InputError):  # What cannot be read as text is not ours.
        if read_text(path).partition("\n")[0] == ",".join(_HEADER):
            return
    raise InputError(f"{path}: exists and is no scores file. Choose another --out, or delete it.")


def overview(data: Dataset, scores: Scores) -> str:
    """A few lines for the terminal: how much was forgotten, and where to look first."""
    examples = data.train
    forgotten = np.count_nonzero(scores.ssft.share > 0.5)
    suspects = np.argsort(-scores.suspicion, kind="stable")[:_SUSPECTS_SHOWN] + 1
    lines = [
        f"{len(examples)} rows in {len(examples.classes)} classes; "
        f"{forgotten} forgotten in most runs.",
        f"Most suspect rows: {', '.join(map(str, suspects))}",
    ]
    if not forgotten:
        lines.append("The labels are clean, or the network can keep them all. Go by suspicion.")
    elif forgotten > _TOO_MANY_FORGOTTEN * len(examples):
        lines.append("That is a lot. If the features predict the labels poorly, so do the scores.")
    if lone := np.flatnonzero(np.bincount(examples.y)[examples.y] == 1).tolist():
        rows = ", ".join(str(row + 1) for row in lone)
        lines.append(f"Alone in their class, and so suspect whatever their features: {rows}")
    lines += [f"Left out the column {name!a} as an identifier." for name in data.identifiers]
    return "\n".join(lines)


def as_text(label: str) -> str:
    """Put an apostrophe wherever a spreadsheet would see a formula begin. Numbers stay numbers."""
    return label if _NUMBER.fullmatch(label) else _FORMULA.sub("'", label)
