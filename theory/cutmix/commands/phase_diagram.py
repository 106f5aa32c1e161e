"""The cells of a sweep over this paper's settings, and the boundaries that the paper predicts."""

import hashlib
import json
import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, cast

from theory import Family, Inconclusive, InputError
from theory.cutmix.engines import limit, memory
from theory.cutmix.paper import TIERS, Method, Setting
from theory.cutmix.training import Engine, steps_taken, train
from theory.simulate import available_bytes
from theory.studies.sweep.grid import Axis, Cell, parse_axes
from theory.studies.sweep.store import Layout, Row

if TYPE_CHECKING:
    from theory.studies.sweep.diagram import Diagram

MOST_STEPS = 1e9
"""Of those that are taken one by one. This many take more than a day."""
EXPONENT = ".exponent"
WHOLE = ("d", "n", "P", "C", "neurons")
_REAL = ("alpha", "beta", "r", "eta", "sigma_d", "sigma_b", "sigma_0", "rho_R", "rho_E")
VARIABLES = (*WHOLE, *_REAL, *(name + EXPONENT for name in ("n", *_REAL)))
DERIVED = {"rho_C": "It takes the frequency that the other tiers leave, so vary rho_R or rho_E."}

ACCURACIES = {
    "accuracy_common": "common features",
    "accuracy_rare": "rare features",
    "accuracy_extreme": "extremely rare features",
}
_MEASURES = ("train_accuracy", *ACCURACIES, "accuracy_overall", *(f"output_{t}" for t in TIERS))
STATUSES = {
    "invalid": "no valid setting",
    "diverged": "training diverged",
    "out-of-range": "outside the engine's range",
    "too-large": "too large for the memory",
}
BOUNDARIES = (
    r"$\rho_k n = N$, where $N$ is $\sigma_d^2 d$ for ERM and $\sigma_b^2 d$ for Cutout",
    r"$\rho_k n = \alpha^2\beta^2 N$: not learned, if far below",
    r"$\rho_k n = N/(\alpha^2\beta^2)$: learned, if far above",
)


def axes_of(vary: list[str], d: float | None) -> Sequence[Axis]:
    """`d` is where the family is taken, if it is."""
    for text in vary:
        if reason := DERIVED.get(varied := text.partition("=")[0].partition(".")[0].strip()):
            raise InputError(f"--vary {text}: {varied} cannot be varied. {reason}")
    axes = parse_axes(vary, VARIABLES, WHOLE)
    names = [axis.name for axis in axes]
    for name in names:
        if name.endswith(EXPONENT) and d is None:
            raise InputError(f"--vary {name}: an exponent needs a size. Add --at-d 1e60, say.")
        if name + EXPONENT in names:
            raise InputError(f"--vary {name}: would override {name}{EXPONENT}. Vary one of them.")
        if name == "d" and d is not None:
            raise InputError("--vary d and --at-d both set d. Choose one.")
    return axes


@dataclass(frozen=True)
class Sweep:
    """All that the cells have in common."""

    names: tuple[str, ...]
    """Of the axes."""
    base: Setting
    family: Family
    at_d: float | None
    engine: Engine
    steps: float | None
    """None runs up to ηT* = d, as the checks of the theorems do."""

    @property
    def layout(self) -> Layout:
        fixed = [self.base.model_dump(), self.at_d and [self.at_d, dict(self.family.formulas)]]
        digest = hashlib.sha256(json.dumps(fixed, sort_keys=True).encode()).hexdigest()
        steps = "d/eta" if self.steps is None else f"{self.steps:.15g}"
        # The letter keeps a spreadsheet from reading the digest as a number.
        identity = {"engine": self.engine, "steps": steps, "setting": f"s{digest[:12]}"}
        return Layout(self.names, _MEASURES, identity)

    def setting(self, point: tuple[float, ...]) -> Setting:
        """Exponents move the family, which is taken at `at_d`. Then finite values are put in."""
        values = dict(zip(self.names, point, strict=True))
        finite = {name: value for name, value in values.items() if not name.endswith(EXPONENT)}
        start = self.base if self.at_d is None else self._on_family(values, self.at_d)
        changes: dict[str, object] = {k: round(v) if k in WHOLE else v for k, v in finite.items()}
        if finite.keys() & {"rho_R", "rho_E"}:
            totals = {
                name: finite.get(name, sum(getattr(start, name))) for name in ("rho_R", "rho_E")
            }
            if (rest := 1 - sum(totals.values())) <= 0:
                raise InputError("rho_R and rho_E leave no frequency for the common features.")
            totals["rho_C"] = rest
            changes |= {name: _scaled(getattr(start, name), each) for name, each in totals.items()}
        return start.but(**changes)

    def simulate(self, cell: Cell) -> Row:
        try:
            setting = self.setting(cell.point)
        except InputError as error:
            return Row("invalid", note=str(error))
        method = cast(Method, cell.method)
        if self.engine == "limit" and (objections := limit.objections(setting, method)):
            return Row("out-of-range", note="; ".join(objections))
        steps = self.steps or setting.d / setting.eta
        if math.isinf(steps):
            return Row("out-of-range", note="d/η steps are more than a float can count")
        if steps_taken(setting, method, self.engine, steps) > MOST_STEPS:
            return Row("out-of-range", note=f"{steps:g} steps are too many to take one by one")
        try:
            memory.require_room(setting, method, self.engine)
        except InputError as error:
            return Row("too-large", note=str(error).removeprefix("--"))
        try:
            outcome = train(setting, method, self.engine, steps, (setting, cell.seed))
        except (Inconclusive, InputError) as reason:
            return Row("out-of-range", note=str(reason))
        if outcome.test_accuracy is None or outcome.feature_outputs is None:
            return Row("diverged", note=f"the loss grew: {setting.eta:g} is too long a step")
        measures = {"train_accuracy": outcome.train_accuracy}
        measures |= {f"accuracy_{tier}": each for tier, each in outcome.test_accuracy.items()}
        measures |= {f"output_{tier}": each for tier, each in outcome.feature_outputs.items()}
        return Row("ok", {name: value for name, value in measures.items() if value is not None})

    def room_for(self, cells: list[Cell]) -> int:
        """How many of these cells are sure to fit in this machine's memory at once."""
        have, needs = available_bytes(), [1.0]
        for point, method in {(cell.point, cast(Method, cell.method)) for cell in cells}:
            with suppress(InputError):
                needs.append(memory.needed(self.setting(point), method, self.engine))
        return int(have // max(need for need in needs if need <= have))

    def diagram(
        self,
        scenario: str,
        axes: Sequence[Axis],
        methods: Mapping[str, str],
        seeds: int,
        rows: Mapping[Cell, Row],
    ) -> "Diagram":
        from theory.studies.sweep.diagram import Diagram

        where = "" if self.at_d is None else f", its family at d = {self.at_d:g}"
        length = "up to ηt = d" if self.steps is None else f"{self.steps:g} steps"
        title = (
            f"{scenario}{where}: {self.engine} engine, {length}, {seeds} seed{'s' * (seeds > 1)}"
        )
        return Diagram(title, axes, rows, methods, ACCURACIES, STATUSES, BOUNDARIES, self.predict)

    def predict(self, point: tuple[float, ...]) -> dict[tuple[str, str], tuple[float, ...]]:
        """The logarithm of a feature's rate ρ_k n over each of `BOUNDARIES`.

        A feature races the noise that would fit its samples without it: the dominant patch for ERM,
        and the background for Cutout. A4 to A6 put each tier a factor α²β² to one side of a tie.
        CutMix has no boundary, and the paper never says when a common feature would be missed.
        """
        try:
            setting = self.setting(point)
        except InputError:
            return {}
        gap = -2 * (_log(setting.alpha) + _log(setting.beta))
        tiers = zip(TIERS, (setting.rho_C, setting.rho_R, setting.rho_E), strict=True)
        return {
            (method, f"accuracy_{tier}"): (
                lead,
                lead + gap if tier != "common" else math.nan,
                lead - gap,
            )
            for tier, rho in tiers
            for method, noise in (("erm", setting.D), ("cutout", setting.B))
            for lead in [_log(min(rho, default=0) * setting.n) - _log(noise)]
        }

    def _on_family(self, values: Mapping[str, float], d: float) -> Setting:
        """A formula whose exponent is varied keeps its constant and its logarithms."""
        formulas = {}
        for name, exponent in values.items():
            if (symbol := name.removesuffix(EXPONENT)) != name:
                shift = Fraction(f"{exponent:.9f}") - self.family.orders[symbol].d
                formulas[symbol] = f"({self.family.formulas[symbol]}) d^({shift})"
        try:
            return self.base.on(self.family.changing("a cell's family", formulas), d)
        except OverflowError:
            raise InputError("n is past the largest float.") from None


def _scaled(frequencies: tuple[float, ...], total: float) -> tuple[float, ...]:
    """A tier with this total frequency, and its features in the proportions that they had."""
    shares = frequencies or (1.0,)
    return tuple(float(f"{total * each / sum(shares):.12g}") for each in shares) if total else ()


def _log(value: float) -> float:
    return math.log(value) if value > 0 else math.nan
