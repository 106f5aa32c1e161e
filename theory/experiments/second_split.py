"""Maini et al.'s two stages: train on one half of the data, then on the other."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from theory.experiments.data.examples import Examples, Floats
from theory.experiments.scores import Onsets, Scores, joined
from theory.experiments.training.recipe import Recipe, Stages
from theory.experiments.training.trainer import Runtime, Training, train

# Added to a probability, so that no one epoch's certainty decides.
_FLOOR = 1e-3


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
                    support=(_support(learned[first]) + _support(forgetting)) / 2,
                    last=forgetting.predictions[-1:],
                )
            )
    order = np.argsort(np.concatenate(halves))
    return {name: joined(pair, axis=1)[order] for name, pair in parts.items()}


def _support(training: Training) -> Floats:
    return np.log(training.confidence[1:] + _FLOOR).mean(axis=0, dtype=float, keepdims=True)
