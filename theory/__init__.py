"""Lemmacheck: test the claims of learning-theory papers the way pytest tests code.

The names in `__all__` and the module `theory.strategies` are the public API. Every other module
is private and may change. Names load on first use, since pytest imports this package at start-up.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from theory.errors import Inconclusive, InputError, LemmacheckError
    from theory.harness.claims import claim
    from theory.harness.evidence import Evidence
    from theory.harness.papers import Paper, Parameters
    from theory.harness.results import Erratum, Plot, Series
    from theory.harness.scenario_files import load_parameters
    from theory.harness.seeds import seeded
    from theory.harness.steps import step_claims
    from theory.orders.family import Family

__all__ = [
    "Erratum",
    "Evidence",
    "Family",
    "Inconclusive",
    "InputError",
    "LemmacheckError",
    "Paper",
    "Parameters",
    "Plot",
    "Series",
    "claim",
    "load_parameters",
    "seeded",
    "step_claims",
]

_HOMES = {
    "errors": ("Inconclusive", "InputError", "LemmacheckError"),
    "harness.claims": ("claim",),
    "harness.evidence": ("Evidence",),
    "harness.papers": ("Paper", "Parameters"),
    "harness.results": ("Erratum", "Plot", "Series"),
    "harness.scenario_files": ("load_parameters",),
    "harness.seeds": ("seeded",),
    "harness.steps": ("step_claims",),
    "orders.family": ("Family",),
}


def __getattr__(name: str) -> object:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
