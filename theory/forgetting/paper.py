"""The paper, and one finite setting of its parameters."""

import math
from typing import Self

from pydantic import Field, PositiveFloat, model_validator

from theory import Paper, Parameters


class Setting(Parameters):
    """The parameters of Section A.1, and of the two stages of training."""

    n: int = Field(ge=4)
    """The size of each split."""
    d: float = Field(ge=3)
    k: float = Field(ge=1)
    mu: PositiveFloat
    sigma: PositiveFloat
    lam: float = Field(gt=1)
    """Definition 3's λ: a complex group's mean is this much shorter than a typical one's."""
    delta: float = Field(gt=0, lt=1)
    C: float = Field(ge=5)
    """The large constant of A.1–A.3. From a smaller one, a search would give up too soon."""
    tau_A: PositiveFloat
    """How long gradient flow runs on the first split, in log-time. It stands for log T."""
    eta: PositiveFloat
    epochs: int = Field(ge=1)
    """The length of each stage of plain descent."""

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if self.n % 2:
            raise ValueError(f"n = {self.n} must be even, since the second split is balanced")
        if self.d % 1 or self.k % 1:
            raise ValueError(f"d = {self.d:g} and k = {self.k:g} must be whole numbers")
        if 3 * self.k > self.d:
            raise ValueError(
                f"k = {self.k:g} must be at most d/3 = {self.d / 3:g}: "
                "three groups each have k coordinates of their own"
            )
        return self

    @property
    def s(self) -> float:
        """The signal-to-noise ratio k μ²/σ²."""
        return self.k * (self.mu / self.sigma) ** 2

    @property
    def D(self) -> float:
        """d σ², the squared norm of an example's noise."""
        return self.d * self.sigma**2

    @property
    def log_n_delta(self) -> float:
        return math.log(self.n / self.delta)

    @property
    def z(self) -> float:
        """The max-margin classifier's expected margin on a fresh example, in standard units."""
        return self.s / 2 * math.sqrt(self.n / (self.d + self.n * self.s / 2))

    @property
    def tau_flip(self) -> float:
        """The log-time at which the mislabeled example's expected margin, (31), reaches zero."""
        return self.tau_A * (1 + 2 * self.d / (self.n * self.s))

    def symbols(self) -> dict[str, float]:
        """Stored scenarios have these names for the two logarithms."""
        return super().symbols() | {"log_n": math.log(self.n), "log_delta": -math.log(self.delta)}

    def __str__(self) -> str:
        names = ("C", "n", "d", "k", "mu", "s", "sigma", "delta")
        return ", ".join(f"{name} = {getattr(self, name):.4g}" for name in names)


PAPER = Paper(
    "forgetting",
    title="Characterizing Datapoints via Second-Split Forgetting",
    authors="Pratyush Maini, Saurabh Garg, Zachary Lipton and Zico Kolter",
    version="the supplementary material alone, with Theorems 3–6 and Lemmas 1–8",
    parameters=Setting,
    inputs=[],
)
