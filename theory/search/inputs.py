"""Drive a `@given` function so that it draws the same inputs wherever and whenever it runs.

This is the one module that touches Hypothesis's internals; tests/search/test_inputs.py fails if
a release moves them.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from inspect import signature
from typing import Any
from unittest.mock import patch

import hypothesis
from hypothesis import HealthCheck, Phase, Verbosity
from hypothesis.internal.conjecture import providers
from hypothesis.internal.constants_ast import Constants

_EXPLICIT = "hypothesis_explicit_examples"


def is_search(check: Any) -> bool:
    return hypothesis.is_hypothesis_test(check)


def examples_asked(check: Any) -> int | None:
    """The `max_examples` of its own `@settings`, if that gives one."""
    asked = [
        each._hypothesis_internal_use_settings.max_examples
        for each in _layers(check)
        if getattr(each, "_hypothesis_internal_settings_applied", False)
    ]
    return next((each for each in asked if each != hypothesis.settings().max_examples), None)


def _layers(check: Any) -> list[Any]:
    """The function and those that it wraps, down to the one that `@given` has made."""
    layers = [getattr(check, "__func__", check)]
    while is_search(inner := getattr(layers[-1], "__wrapped__", None)):
        layers.append(inner)
    return layers


@contextmanager
def configured(check: Any, *, examples: int, seed: int, once: bool = False) -> Iterator[None]:
    """Fix the test's settings and seed. Every field is set, since `CI` changes the defaults.

    `once` is for a body that ignores what is drawn.
    """
    *_, test = layers = _layers(check)
    phases = (Phase.explicit, Phase.generate, Phase.target, Phase.shrink)
    explicit = (each for layer in layers for each in getattr(layer, _EXPLICIT, ()))
    # `@settings` refuses to decorate a function twice, and the profile is only known now.
    settings = hypothesis.settings(
        max_examples=examples,
        derandomize=False,
        database=None,
        verbosity=Verbosity.quiet,
        phases=[Phase.generate] if once else phases,
        report_multiple_bugs=False,
        suppress_health_check=[c for c in HealthCheck if once or c.name != "filter_too_much"],
        deadline=None,
        print_blob=False,
        backend="hypothesis",
    )
    changes = {
        "_hypothesis_internal_use_settings": settings,
        "_hypothesis_internal_use_seed": seed,
        _EXPLICIT: list({id(each): each for each in explicit}.values()),
    }
    # Hypothesis mixes in the literals of whichever modules happen to be imported, which would
    # make the draws depend on the selection of claims and on the number of workers.
    providers.CONSTANTS_CACHE.cache.clear()
    try:
        with (
            patch.dict(vars(test), changes),
            patch.object(providers, "_get_local_constants", Constants),
        ):
            yield
    finally:
        providers.CONSTANTS_CACHE.cache.clear()


@contextmanager
def intercepted(check: Any, around: Callable[..., None]) -> Iterator[None]:
    """In place of the body, call `around(body, drawn)`, where the body has its other arguments."""
    handle, others = check.hypothesis, signature(_layers(check)[-1]).parameters
    body = handle.inner_test

    def intercept(*positional: Any, **named: Any) -> None:
        __tracebackhide__ = True
        drawn = {name: each for name, each in named.items() if name not in others}
        fixed = {name: each for name, each in named.items() if name in others}
        around(partial(body, *positional, **fixed), drawn)

    with patch.object(handle, "inner_test", intercept):
        yield
