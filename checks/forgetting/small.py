"""Small samples in R^d, for the statements that speak of any dataset and assume no A.1–A.3."""

import math
from dataclasses import dataclass

from hypothesis import reject
from hypothesis import strategies as st

from theory.forgetting.data import draw, first_split
from theory.forgetting.max_margin import separable
from theory.strategies import magnitudes, seeds


@dataclass(frozen=True)
class Small:
    n: int
    d_per_n: float
    s: float
    sigma: float
    seed: int

    def setting(self, evidence):
        d, mu = max(3, round(self.n * self.d_per_n)), self.sigma * math.sqrt(self.s)
        return evidence.parameters.but(n=self.n, d=d, k=1, mu=mu, sigma=self.sigma)

    def sample(self, evidence):
        """One run of the first split."""
        rng = evidence.rng(self.seed)
        return draw(self.setting(evidence), rng, 1, first_split(self.n), explicit=True)[0]

    def separable_sample(self, evidence):
        sample = self.sample(evidence)
        if not separable(sample)[0]:
            reject()
        return sample


def small_samples(least_d_per_n=0.5):
    """Where d is near n or below it, many examples are not support vectors."""
    return st.builds(
        Small,
        n=st.integers(3, 12).map(lambda half: 2 * half),
        d_per_n=magnitudes(least_d_per_n, 10),
        s=magnitudes(0.1, 100),
        sigma=magnitudes(0.1, 10),
        seed=seeds(),
    )
