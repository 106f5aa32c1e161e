"""Run the simulation that a paper names, here or in another process."""

import hashlib
import inspect
import json
import math
import re
import sys
import traceback
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from numbers import Real
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

import cloudpickle
import numpy as np

from theory._seeds import derive_seed
from theory._terminal import columns, show, show_json
from theory.claims.importing import root_of
from theory.errors import ClaimError, Inconclusive, InputError, LemmacheckError
from theory.orders.family import Family
from theory.results.scenario import Scenario
from theory.scenarios.checking import parameters_of
from theory.scenarios.papers import Paper
from theory.store.code import loaded_files
from theory.store.sources import inputs_in, portable_digest
from theory.studies.sweep.course import SEEDS, Plan
from theory.studies.sweep.grid import Axis, Cell, cells, parse_axes
from theory.studies.sweep.store import Layout, Row

if TYPE_CHECKING:
    from theory.studies.sweep.diagram import Diagram

_STATUSES = {"invalid": "no valid setting", "inconclusive": "no answer"}


@dataclass(frozen=True)
class Simulation:
    """A paper's simulation under a scenario, which has one value for each constant."""

    paper: Paper
    scenario: Scenario

    def __reduce__(self) -> tuple[Any, ...]:
        """The user's own code travels along, since no worker could import it."""
        modules = self._own_modules()
        for module in modules:
            cloudpickle.register_pickle_by_value(module)
        try:
            return _unpickled, (cloudpickle.dumps(self.paper), self.scenario)
        finally:
            for module in modules:
                cloudpickle.unregister_pickle_by_value(module)

    @property
    def numbers(self) -> dict[str, float]:
        """The parameters that are numbers. Only a declared `int` is one."""
        values = vars(self.parameters()).items()
        kind = (lambda each: each) if self.paper.parameters else float
        return {name: kind(each) for name, each in values if type(each) in (int, float)}

    @property
    def digest(self) -> str:
        """Of the parameters and the function's own source."""
        source = ""
        with suppress(OSError, TypeError):
            source = inspect.getsource(self.paper.simulation)  # type: ignore[arg-type]
        fixed = json.dumps([vars(self.parameters()), source], sort_keys=True, default=str)
        return hashlib.sha256(fixed.encode()).hexdigest()[:12]

    @property
    def code(self) -> str:
        """The digest of all the code that the simulation can import, and of the paper's inputs."""
        paper, function = self.paper, getattr(self.paper.simulation, "func", self.paper.simulation)
        modules = map(inspect.getmodule, (function, *getattr(paper.parameters, "__mro__", ())))
        files = [Path(file) for each in modules if (file := getattr(each, "__file__", None))]
        own = [paper.file, *(file for file in files if file in loaded_files())]
        inputs = inputs_in(paper.folder, paper.inputs or ())
        return portable_digest(own, [root_of(paper.file)], inputs)[:12]

    def changing(self, values: Mapping[str, float]) -> "Simulation":
        section = self.scenario.section(self.paper.name)
        constants = {k: str(each) for k, each in values.items() if k in section.numbers()}
        changes = {
            "parameters": {**section.parameters, **values},
            "constants": {**section.constants, **constants},
        }
        return replace(
            self,
            scenario=self.scenario.with_section(
                self.paper.name, section.model_copy(update=changes)
            ),
        )

    def on(self, family: Family, d: float) -> "Simulation":
        """With the family's values at this d. A parameter that is declared whole is rounded."""
        if not family.formulas:
            raise InputError(
                f"{self.scenario.source}: has no [{self.paper.name}.family] to follow."
            )
        values = {name: each for name, each in family.at(d).items() if name in self.numbers}
        if beyond := [name for name, each in values.items() if each == math.inf]:
            raise InputError(f"{beyond[0]} is past the largest float.")
        return self.at(tuple(values), tuple(values.values()))

    def at_size(self, d: float) -> "Simulation":
        return self.on(self.scenario.section(self.paper.name).parsed_family(), d)

    def parameters(self) -> Any:
        return parameters_of(self.scenario, self.paper)

    def run(self, seed: int) -> dict[str, float]:
        assert callable(self.paper.simulation)
        parameters = self.parameters()
        np.random.seed(derive_seed(seed) % 2**32)
        try:
            measures = self.paper.simulation(parameters, seed)
        except LemmacheckError:
            raise
        except Exception as error:
            at = traceback.extract_tb(error.__traceback__)[-1]
            raise ClaimError(
                f"{at.filename}:{at.lineno}: the simulation of {self.paper.name} fails: {error!r}"
            ) from error
        if not (
            isinstance(measures, Mapping) and measures and all(map(_is_measure, measures.items()))
        ):
            raise ClaimError(
                f"The simulation of {self.paper.name} has to return numbers by name, like "
                '{"test_error": 0.1}. A name starts with a letter.'
            )
        return {name: float(value) for name, value in measures.items()}

    def train(self, seed: int, as_json: bool) -> None:
        measures = self.run(seed)
        if as_json:
            show_json(measures)
            return
        setting = ", ".join(f"{name} = {value:.6g}" for name, value in self.numbers.items())
        show([f"{self.paper.name}, seed {seed}: {setting}"])
        show(columns([(name, f"{value:.6g}") for name, value in measures.items()]))

    def sweep(self, vary: list[str], seeds: int | None) -> Plan:
        numbers, seeds = self.numbers, seeds or SEEDS
        axes = parse_axes(vary, numbers, [k for k, each in numbers.items() if type(each) is int])
        names = tuple(axis.name for axis in axes)
        # The letter keeps a spreadsheet from reading the digest as a number.
        layout = Layout(names, None, {"setting": f"s{self.digest}"}, f"c{self.code}")
        grid = cells(axes, [self.paper.name], seeds)
        return Plan(partial(self.row, names), grid, layout, partial(self._diagram, axes, seeds))

    def _diagram(
        self, axes: Sequence[Axis], seeds: int, rows: Mapping[Cell, Row]
    ) -> "Diagram | None":
        from theory.studies.sweep.diagram import MeasureDiagram

        name, labels = self.paper.name, [*self.boundaries()]
        if not (measures := {key: key for row in rows.values() for key in row.measures}):
            return None

        def predict(point: tuple[float, ...]) -> dict[tuple[str, str], list[float]]:
            found = self.at(tuple(axis.name for axis in axes), point).boundaries()
            return {(name, key): [found.get(each, math.nan) for each in labels] for key in measures}

        title = f"{self.scenario.name}: {seeds} seed{'s' * (seeds > 1)}"
        return MeasureDiagram(title, axes, rows, {name: name}, measures, _STATUSES, labels, predict)

    def row(self, names: tuple[str, ...], cell: Cell) -> Row:
        try:
            return Row("ok", self.at(names, cell.point).run(cell.seed))
        except ClaimError:
            raise
        except InputError as error:
            return Row("invalid", note=f"refused: {error}".replace(f"{self.scenario.source}: ", ""))
        except Inconclusive as reason:
            return Row("inconclusive", note=f"stopped: {reason}")

    def at(self, names: tuple[str, ...], point: tuple[float, ...]) -> "Simulation":
        """A parameter that is declared whole is rounded. One that only looks so need not be."""
        own, declared = vars(self.parameters()), self.paper.parameters is not None
        return self.changing(
            {
                name: round(value)
                if type(own[name]) is int and (declared or (value % 1 == 0 and value < 2**53))
                else value
                for name, value in zip(names, point, strict=True)
            }
        )

    def boundaries(self) -> dict[str, float]:
        with suppress(InputError, ArithmeticError, ValueError), np.errstate(all="ignore"):
            return dict(self.paper.boundaries(self.parameters())) if self.paper.boundaries else {}
        return {}

    def _own_modules(self) -> list[ModuleType]:
        function = getattr(self.paper.simulation, "func", self.paper.simulation)
        file = getattr(inspect.getmodule(function), "__file__", None)
        if file is None or "site-packages" in file:
            return []
        root = root_of(Path(file))
        files = {
            each: getattr(each, "__file__", None) or ""
            for each in list(sys.modules.values())
            if type(each) is ModuleType
        }
        return [
            each
            for each, path in files.items()
            if "site-packages" not in path
            and Path(path).is_relative_to(root)
            and each.__name__.partition(".")[0] != "theory"
            and each.__name__ in sys.modules
        ]


def _unpickled(paper: bytes, scenario: Scenario) -> Simulation:
    return Simulation(cloudpickle.loads(paper), scenario)


def _is_measure(item: tuple[object, Any]) -> bool:
    name, value = item
    is_number = isinstance(value, Real | np.bool_) or (
        isinstance(value, np.ndarray) and not value.ndim
    )
    return (
        is_number
        and isinstance(name, str)
        and bool(re.fullmatch(r"[^\W\d_][^\r\n,;|\t\"]*(?<! )", name))
    )
