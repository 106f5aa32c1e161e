"""One replicate of each experiment on digits, cut down so that the checks can afford many.

Each function is pure, and its seed draws everything anew: data, split, weights and batches. So
replicates are independent, and a check may share them.
"""

from dataclasses import dataclass

import numpy as np

from theory.experiments import measures, mixed_images, studies
from theory.experiments.data import datasets, populations
from theory.experiments.data.examples import Flags, Floats
from theory.experiments.presets import PRESETS
from theory.experiments.second_split import Scores, compared, second_split
from theory.experiments.training.recipe import Model

# LeNet trains in a fifth of the time of the preset's ResNet-9.
METHODS = PRESETS["cutmix-digits"].changed(model=Model.LENET).variants
_MIXTURES = 20

# C.1 reports on the triangular, cosine and linear schedules.
VARIANTS = {
    name: stages for name, stages in PRESETS["stability-digits"].variants.items() if name != "step"
}
NOISY_DIGITS = 900


@dataclass(frozen=True)
class NoisyRun:
    mislabeled: Flags
    scores: dict[str, Scores]
    """By variant, and under "reseeded" the reference again, with another split and weights."""
    baseline: Floats
    """A cross-validated logistic model's doubt in each label."""


def augmentation(seed: int) -> dict[str, mixed_images.Outcome]:
    """Oh and Yun's three methods, from the same weights on the same half of the digits."""
    data = datasets.digits()
    return {
        name: mixed_images.run(data, recipe, seed=seed, mixtures=_MIXTURES)
        for name, (recipe,) in METHODS.items()
    }


def label_noise(seed: int) -> NoisyRun:
    """Maini et al.'s ablations, all on one sample of the digits with some wrong labels."""
    rng = np.random.default_rng(seed)
    digits = datasets.digits().train
    sample = digits[rng.choice(len(digits), NOISY_DIGITS, replace=False)]
    noisy = populations.label_noise(sample, studies.LABEL_NOISE, rng)
    first_seed, other_seed = rng.integers(2**63, size=2).tolist()
    scores = compared(noisy.examples, VARIANTS, seed=first_seed)
    scores["reseeded"] = second_split(noisy.examples, VARIANTS["reference"], seed=other_seed)
    baseline = measures.cross_validated_doubt(noisy.examples, rng)
    return NoisyRun(noisy.kinds["mislabeled"], scores, baseline)


def kinds(preset_name: str, seed: int) -> dict[str, Scores]:
    """The scores of each kind of example that a preset on digits plants."""
    return studies.scores_by_kind(PRESETS[preset_name], [datasets.digits()], seed)
