"""FSLT and SSFT of every example, by plain descent on a mixture with all four kinds."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from theory.forgetting.data import Example, Flags, Floats, Kind, Sample, draw, second_split
from theory.forgetting.dynamics import descend
from theory.forgetting.paper import Setting

Epochs = np.ma.MaskedArray[Any, np.dtype[np.int64]]
"""Masked where the thing never happened."""

ODD_ONES = 4
"""How many mislabeled examples the first split has, and how many rare ones."""
# Every epoch's margins are kept, so the runs go in batches.
_RUNS_AT_ONCE = 10


def onset(history: Flags) -> Epochs:
    """The first epoch from which a (runs, epochs, n) history stays true."""
    streak = np.logical_and.accumulate(history[:, ::-1], axis=1).sum(axis=1)
    return np.ma.masked_array(history.shape[1] - streak, mask=streak == 0)


def reached(onsets: Epochs, epochs: Floats) -> Floats:
    """(epochs,): the share of the examples whose onset has come by each epoch."""
    return (onsets.ravel()[:, None] <= epochs).filled(False).mean(axis=0)


@dataclass(frozen=True)
class Scores:
    """For each kind of example in the first split, its scores as (runs, examples)."""

    fslt: dict[Kind, Epochs]
    """The first epoch of the first stage from which the given label is always predicted."""
    ssft: dict[Kind, Epochs]
    """The first epoch of the second stage from which it never is again."""


def mixture(n: int, *, mislabeled_are_rare: bool) -> tuple[list[Example], list[Example]]:
    """Both splits. Two typical and two complex groups share most of each.

    A rare group has one example in each split. The first split's mislabeled examples come from
    the typical groups or, as in Section C.2, from rare groups of their own.
    """
    pairs = max(n - 2 * ODD_ONES, 4) // 2
    typical = second_split(2 * ((pairs + 1) // 2))
    hard = [Example("complex", 2 + each.group, each.y) for each in second_split(pairs // 2 * 2)]
    singles = [Example("rare", 4 + i, (-1) ** i) for i in range(2 * ODD_ONES)]
    sources = singles[ODD_ONES:] if mislabeled_are_rare else second_split(ODD_ONES)
    mislabeled = [Example("mislabeled", each.group, -each.y) for each in sources]
    return [*typical, *hard, *singles[:ODD_ONES], *mislabeled], [*typical, *hard, *singles]


def score(
    setting: Setting, rng: np.random.Generator, runs: int, *, mislabeled_are_rare: bool = False
) -> Scores:
    """Train from zero until every margin is above 1 (Section A.2), and go on with the second split.

    Each stage lasts `epochs` at most.
    """
    first, second = mixture(setting.n, mislabeled_are_rare=mislabeled_are_rare)
    sizes = [min(_RUNS_AT_ONCE, runs - done) for done in range(0, runs, _RUNS_AT_ONCE)]
    batches = [_two_stages(*draw(setting, rng, size, first, second)) for size in sizes]
    fslt, ssft = (np.ma.concatenate(parts) for parts in zip(*batches, strict=True))
    columns = {each.kind: [other.kind == each.kind for other in first] for each in first}
    return Scores(
        {kind: fslt[:, chosen] for kind, chosen in columns.items()},
        {kind: ssft[:, chosen] for kind, chosen in columns.items()},
    )


def _two_stages(A: Sample, B: Sample) -> tuple[Epochs, Epochs]:
    setting = A.setting
    beta = descend(A, setting.eta, setting.epochs)
    margins = beta @ A.gram
    fitted = margins.min(axis=-1) > 1
    last = np.where(fitted.any(axis=1), fitted.argmax(axis=1), setting.epochs)
    stopped_at = np.minimum(np.arange(setting.epochs + 1), last[:, None])
    fslt = onset(np.take_along_axis(margins > 0, stopped_at[..., None], axis=1))

    w_A = A.weights(beta[np.arange(len(last)), last])
    drift = descend(B, setting.eta, setting.epochs, w_A) @ (B.signed @ A.signed.mT)
    return fslt, onset(A.margins(w_A)[:, None] + drift <= 0)
