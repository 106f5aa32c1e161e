"""Lemmacheck: test the claims of learning-theory papers the way pytest tests code.

The names in `__all__` and in `theory.strategies` and `theory.simulate` are the public API. All else
is private and may change. Names load on first use, so that `lemmacheck --help` is quick.
"""

from importlib import import_module
from pkgutil import extend_path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from theory._seeds import seeded
    from theory.claims.alone import check
    from theory.claims.bases.cross_checks import CrossCheck
    from theory.claims.declaration import claim
    from theory.claims.demonstrations import Demonstration
    from theory.claims.evidence import Evidence
    from theory.claims.steps import step_claims
    from theory.errors import Inconclusive, InputError, LemmacheckError
    from theory.orders.family import Family
    from theory.results.plots import Plot, Series
    from theory.results.records import Erratum
    from theory.scenarios.files import load_parameters
    from theory.scenarios.papers import Paper, Parameters
    from theory.search.settings import Span

__all__ = [
    "CrossCheck",
    "Demonstration",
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
    "Span",
    "check",
    "claim",
    "load_parameters",
    "seeded",
    "step_claims",
]

# A user's own folder `theory/` without an `__init__.py` would otherwise be hidden by this package.
__path__ = extend_path(__path__, __name__)

_HOMES = {
    "claims.alone": ("check",),
    "claims.bases.cross_checks": ("CrossCheck",),
    "claims.declaration": ("claim",),
    "claims.demonstrations": ("Demonstration",),
    "claims.evidence": ("Evidence",),
    "claims.steps": ("step_claims",),
    "errors": ("Inconclusive", "InputError", "LemmacheckError"),
    "orders.family": ("Family",),
    "results.plots": ("Plot", "Series"),
    "results.records": ("Erratum",),
    "scenarios.files": ("load_parameters",),
    "scenarios.papers": ("Paper", "Parameters"),
    "search.settings": ("Span",),
    "_seeds": ("seeded",),
}


def __getattr__(name: str) -> object:
    if name in ("simulate", "strategies"):
        return import_module(f"{__name__}.{name}")
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
