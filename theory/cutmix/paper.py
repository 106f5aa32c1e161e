"""The paper, and one finite setting of its parameters."""

from __future__ import annotations

import math
from typing import Annotated, Any, Literal, Self, get_args

import numpy as np
from pydantic import Field, PositiveFloat, field_validator, model_validator

from theory import Family, Inconclusive, Paper, Parameters

Method = Literal["erm", "cutout", "cutmix"]
Tier = Literal["common", "rare", "extreme"]
METHODS: tuple[Method, ...] = get_args(Method)
NAMES: dict[Method, str] = {"erm": "ERM", "cutout": "Cutout", "cutmix": "CutMix"}
TIERS: tuple[Tier, ...] = get_args(Tier)

# Enough for thirds that are written to nine places.
_SUM_TOLERANCE = 1e-8

_Frequencies = tuple[Annotated[float, Field(gt=0, le=1)], ...]


class Setting(Parameters):
    """The parameters of Definitions 1 and 2, and of gradient descent."""

    d: float = Field(gt=0)
    n: int = Field(gt=0)
    P: int = Field(ge=3)
    C: int = Field(ge=1)
    alpha: float = Field(ge=0)
    beta: float = Field(ge=0, le=1)
    r: PositiveFloat
    eta: PositiveFloat
    sigma_d: PositiveFloat
    sigma_b: PositiveFloat
    sigma_0: float = Field(ge=0)
    rho_C: _Frequencies = Field(min_length=1)
    rho_R: _Frequencies
    rho_E: _Frequencies
    neurons: int = Field(default=1, ge=1)
    """For each class."""
    pooling: Literal["sum", "mean"] = "sum"
    """How a class's neurons are combined, which the paper leaves open."""
    stratified: bool = False
    """Exact counts per label, feature and feature-noise sign, in place of independent draws."""
    subsets: Literal["by-size", "uniform"] = "by-size"
    """CutMix draws a size and then a subset of that size, or (C.1's footnote) any subset alike."""

    @field_validator("rho_R", "rho_E", mode="before")
    @classmethod
    def _zero_is_no_feature(cls, value: object) -> object:
        return () if type(value) in (int, float) and value == 0 else value

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if abs(sum(self.rho) - 1) > _SUM_TOLERANCE:
            raise ValueError(
                f"rho_C, rho_R and rho_E sum to {sum(self.rho):.9g}. Make the frequencies sum to 1"
            )
        if self.sigma_b >= self.sigma_d:
            raise ValueError(
                f"sigma_b = {self.sigma_b:g} must be below sigma_d = {self.sigma_d:g}: "
                "the dominant noise is the stronger one"
            )
        if self.d <= 2 * self.K or self.d % 1:
            raise ValueError(
                f"d = {self.d:g} must be a whole number above {2 * self.K}, to hold the "
                f"{2 * self.K} features and leave room for noise"
            )
        if 2 * self.C >= self.P:
            raise ValueError(f"C = {self.C} must be below P/2, and P = {self.P}")
        return self

    @property
    def rho(self) -> tuple[float, ...]:
        """The frequency of each feature: the common ones, the rare, the extremely rare."""
        return (*self.rho_C, *self.rho_R, *self.rho_E)

    @property
    def tiers(self) -> tuple[Tier, ...]:
        """The tier of each feature."""
        groups = zip(TIERS, (self.rho_C, self.rho_R, self.rho_E), strict=True)
        return tuple(tier for tier, frequencies in groups for _ in frequencies)

    @property
    def K(self) -> int:
        return len(self.rho)

    @property
    def copies(self) -> tuple[float, ...]:
        """How many features each of the K stands for."""
        return (1.0,) * self.K

    @property
    def D(self) -> float:
        """σ_d² d, the squared norm of a dominant noise."""
        return self.sigma_d * (self.sigma_d * self.d)

    @property
    def B(self) -> float:
        """σ_b² d, the squared norm of a background noise."""
        return self.sigma_b * (self.sigma_b * self.d)

    @property
    def S(self) -> float:
        """σ₀ σ_d √d, the size of an initial weight's inner product with a dominant noise."""
        return self.sigma_0 * (self.sigma_d * self.d**0.5)

    @property
    def epsilon(self) -> float:
        """Lemma 11's error rate, n σ_d / (β σ_b √d)."""
        return self.n * (self.sigma_d / self.sigma_b) / (self.beta * self.d**0.5)

    def symbols(self) -> dict[str, float]:
        tiers = {"rho_C": self.rho_C, "rho_R": self.rho_R, "rho_E": self.rho_E}
        return super().symbols() | {name: min(rho, default=0.0) for name, rho in tiers.items()}

    def _check_family(self, family: Family) -> None:
        """Called as a scenario is read. Refuses a constant P and C that no d could mend."""
        constants = [name for name in ("P", "C") if family.orders.get(name) == family.order("1")]
        if len(constants) == 2:
            self.but(**{name: round(family.at(self.d)[name]) for name in constants})

    def on(self, family: Family, d: float) -> Self:
        """The family's setting at this d. What the family does not mention stays as it is here.

        Each tier has one feature, and the common one takes the frequency that the others leave.
        """
        values = {k: v for k, v in family.at(d).items() if k in type(self).model_fields}
        rounded: Any = np.rint if isinstance(d, np.longdouble) else round
        whole = {name: rounded(values[name]) for name in ("d", "n", "P", "C") if name in values}
        rare = {name: values.get(name, sum(getattr(self, name))) for name in ("rho_R", "rho_E")}
        values |= whole | rare | {"rho_C": 1 - sum(rare.values())}
        checked = self.but(**{name: _squeezed(value) for name, value in values.items()})
        if not isinstance(d, np.longdouble):
            return checked
        tiers = {name: (rho,) if rho else () for name, rho in rare.items()}
        kept = {name: values[name] for name in values.keys() - {"P", "C", "rho_C"}}
        return checked.model_copy(update=kept | tiers)


class Crowded(Setting):
    """With as many rare features as hold half of the data. The paper does not bound their number.

    They are alike, so one stands for all. Only the reduced flow can follow such a setting.
    """

    @classmethod
    def of(cls, setting: Setting) -> Crowded:
        if sum(setting.rho_E) >= 0.5:
            raise Inconclusive("the extremely rare features leave the common one no share")
        fields: Any = dict(setting) | {"rho_C": (0.5 - float(sum(setting.rho_E)),)}
        return cls.model_construct(**fields)

    @property
    def copies(self) -> tuple[float, ...]:
        return tuple(0.5 / sum(self.rho_R) if tier == "rare" else 1.0 for tier in self.tiers)


def _squeezed(value: float) -> float:
    """A float that stands for a long double in validation. The order of values is kept."""
    if not isinstance(value, np.longdouble) or not 0 < value < np.inf:
        return float(value)
    power = float(np.log10(value))
    excess = max(abs(power) - 100, 0)
    return 10 ** math.copysign(100 + excess / 25, power) if excess else float(value)


PAPER = Paper(
    "cutmix",
    title="Provable Benefit of Cutout and CutMix for Feature Learning",
    authors="Junsoo Oh and Chulhee Yun",
    version="the text with Assumption 8 and Lemmas 9–36, which predates the NeurIPS 2024 one",
    parameters=Setting,
    rules={"A1": r"The number of patches $P$ is a constant, and $P \ge 3$."},
    simulation="theory.cutmix.commands.network:Network",
    inputs=[],
)
