"""Drive a `@given` function so that it draws the same inputs wherever and whenever it runs.

This is the one module that touches Hypothesis's internals; tests/search/test_inputs.py fails if
a release moves them.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any
from unittest.mock import patch

import hypothesis
from hypothesis import HealthCheck, Phase, Verbosity
from hypothesis.errors import UnsatisfiedAssumption
from hypothesis.internal.conjecture import providers
from hypothesis.internal.constants_ast import Constants


@contextmanager
def configured(test: Any, *, examples: int, seed: int) -> Iterator[None]:
    """Fix the test's settings and seed. Every field is set, since `CI` changes the defaults."""
    # `@settings` refuses to decorate a function twice, and the profile is only known now.
    test._hypothesis_internal_use_settings = hypothesis.settings(
        max_examples=examples,
        derandomize=False,
        database=None,
        verbosity=Verbosity.quiet,
        phases=(Phase.explicit, Phase.generate, Phase.target, Phase.shrink),
        report_multiple_bugs=False,
        suppress_health_check=[each for each in HealthCheck if each.name != "filter_too_much"],
        deadline=None,
        print_blob=False,
        backend="hypothesis",
    )
    hypothesis.seed(seed)(test)
    # Hypothesis mixes in the literals of whichever modules happen to be imported, which would
    # make the draws depend on the selection of claims and on the number of workers.
    providers.CONSTANTS_CACHE.cache.clear()
    try:
        with patch.object(providers, "_get_local_constants", Constants):
            yield
    finally:
        providers.CONSTANTS_CACHE.cache.clear()


def once(action: Callable[[], object]) -> None:
    """Run a test's body on fixed inputs. It may call `assume`, which needs a running test."""
    failures: list[Exception] = []

    @hypothesis.given(hypothesis.strategies.none())
    def test(_: None) -> None:
        try:
            action()
        except UnsatisfiedAssumption:
            raise
        except Exception as failure:  # Kept from Hypothesis, which would run it a second time.
            failures.append(failure)

    with configured(test, examples=1, seed=0):
        test()
    if failures:
        raise failures[0]


@contextmanager
def intercepted(test: Any, around: Callable[..., None]) -> Iterator[None]:
    """Call `around(body, **inputs)` for each input that Hypothesis draws, in place of the body."""
    body = test.hypothesis.inner_test
    test.hypothesis.inner_test = lambda **inputs: around(body, **inputs)
    try:
        yield
    finally:
        test.hypothesis.inner_test = body
