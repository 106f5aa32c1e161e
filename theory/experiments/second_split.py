"""Maini et al.'s two stages: train on one half of the data, then on the other.

FSLT is the first epoch of the first stage from which an example's label is always predicted.
SSFT is the first epoch of the second stage from which it never is again.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from theory.experiments.data.examples import Examples, Flags, Floats, Integers
from theory.experiments.training.recipe import Recipe, Stages
from theory.experiments.training.trainer import Runtime, Training, train


@dataclass(frozen=True)
class Onsets:
    """When something became true for good, per run and example."""

    epoch: Integers
    """(runs, n). Where it never did: one past the recipe's last epoch, so that it ranks last."""
    happened: Flags
    """(runs, n)"""

    @classmethod
    def of(cls, history: Flags, epochs: int) -> Self:
        """Read one run's (epochs run + 1, n) history, which may have stopped before `epochs`."""
        streak = np.logical_and.accumulate(history[::-1]).sum(axis=0)
        return cls(np.where(streak, len(history) - streak, epochs + 1)[None], (streak > 0)[None])

    def __getitem__(self, examples: Integers | Flags) -> Self:
        return type(self)(self.epoch[:, examples], self.happened[:, examples])

    @property
    def share(self) -> Floats:
        """(n,): the share of runs in which it happened."""
        return self.happened.mean(axis=0)

    @property
    def mean(self) -> Floats:
        """(n,): the mean epoch over the runs in which it happened, or NaN if there is none."""
        return np.ma.masked_array(self.epoch, ~self.happened).mean(axis=0).filled(np.nan)

    @property
    def restricted_mean(self) -> Floats:
        """(n,): the mean epoch over all runs. Use this to rank and correlate examples."""
        return self.epoch.mean(axis=0)


@dataclass(frozen=True)
class Scores:
    fslt: Onsets
    ssft: Onsets
    confidence: Floats
    """(runs, n): the probability of the given label, averaged over the second stage."""

    def __getitem__(self, examples: Integers | Flags) -> Self:
        return type(self)(self.fslt[examples], self.ssft[examples], self.confidence[:, examples])

    @property
    def suspicion(self) -> Floats:
        """(n,): 1 minus the area under the forgetting curve. Unlike SSFT, it has few ties."""
        return 1 - self.confidence.mean(axis=0)


def second_split(
    examples: Examples, stages: Stages, *, seed: int, runtime: Runtime | None = None
) -> Scores:
    """Score every example once: each half takes its turn as the first split."""
    return compared(examples, {"": stages}, seed=seed, runtime=runtime)[""]


def compared(
    examples: Examples, variants: Mapping[str, Stages], *, seed: int, runtime: Runtime | None = None
) -> dict[str, Scores]:
    """`second_split` for each variant, on the same halves. A shared first stage is trained once."""
    runtime = runtime or Runtime()
    split_rng, seed_rng = np.random.default_rng(seed).spawn(2)
    halves = examples.halves(split_rng)
    parts = defaultdict(list)
    for turn, (own, other) in enumerate([halves, halves[::-1]], start=1):
        watch = examples[own]
        first_seed, second_seed = seed_rng.integers(2**63, size=2).tolist()
        learned: dict[Recipe, Training] = {}
        for name, (first, second) in variants.items():
            titled = runtime.within(name, f"half {turn}")
            if first not in learned:
                learned[first] = train(
                    first, watch, watch=watch, seed=first_seed, runtime=titled.within("learning")
                )
            forgetting = train(
                second,
                examples[other],
                watch=watch,
                seed=second_seed,
                start=learned[first].network,
                runtime=titled.within("forgetting"),
            )
            right = learned[first].predictions == watch.y
            right[0] = False  # An untrained network's lucky guess is not learning.
            parts[name].append(
                Scores(
                    fslt=Onsets.of(right, first.epochs),
                    ssft=Onsets.of(forgetting.predictions != watch.y, second.epochs),
                    confidence=forgetting.confidence[1:].mean(axis=0, dtype=float, keepdims=True),
                )
            )
    order = np.argsort(np.concatenate(halves))
    return {name: _joined(pair, axis=1)[order] for name, pair in parts.items()}


def pooled(runs: Sequence[Scores]) -> Scores:
    """Several runs on the same examples, as one set of scores."""
    return _joined(runs, axis=0)


def cumulative(runs: Sequence[Onsets], epochs: int) -> Floats:
    """(epochs + 1,): the share of all the runs' examples whose onset has come by each epoch."""
    onsets = np.concatenate([run.epoch.ravel() for run in runs])
    return np.mean(onsets <= np.arange(epochs + 1)[:, None], axis=1)


def _joined(parts: Sequence[Scores], *, axis: int) -> Scores:
    def join(onsets: list[Onsets]) -> Onsets:
        return Onsets(
            np.concatenate([part.epoch for part in onsets], axis),
            np.concatenate([part.happened for part in onsets], axis),
        )

    return Scores(
        join([part.fslt for part in parts]),
        join([part.ssft for part in parts]),
        np.concatenate([part.confidence for part in parts], axis),
    )
