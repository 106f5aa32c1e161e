"""Draw a `@given` function's inputs, the same ones wherever and whenever it runs."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from inspect import Parameter, ismethod, signature
from pathlib import Path
from typing import Any

import hypothesis
import numpy as np
from hypothesis import HealthCheck, Phase, Verbosity
from hypothesis.strategies import SearchStrategy

from theory.judging.comparisons import Score
from theory.search import backend
from theory.search.choices import Choices, FromPoint, Key, Noted, Odometer
from theory.search.climber import Climber
from theory.search.examples import is_given

__tracebackhide__ = True

Inputs = dict[str, Any]

_PACKAGE = Path(__file__).parents[1]
# Cases that are repeats, or miss the premises, may take so many times the budget.
_SPARE = 6


class _Enough(BaseException):
    """Ends a test from within. Not an `Exception`, which Hypothesis would take for a failure."""


def is_search(check: Any) -> bool:
    return hypothesis.is_hypothesis_test(check)


@dataclass(frozen=True)
class Given:
    """What the decorators of a test say. They are read, and the test is left as it is."""

    strategies: Mapping[str, SearchStrategy[Any]]
    explicit: Sequence[Inputs] = ()
    examples: int | None = None
    """The `max_examples` of its own `@settings`, if that gives one."""

    @classmethod
    def of(cls, check: Any) -> "Given":
        layers, handle = _layers(check), check.hypothesis
        parameters = signature(handle.inner_test).parameters.values()
        names = [each.name for each in parameters if each.kind is Parameter.POSITIONAL_OR_KEYWORD]
        explicit = {
            id(each): dict(zip(names[::-1], each.args[::-1], strict=False)) | each.kwargs
            for layer in layers
            for each in getattr(layer, "hypothesis_explicit_examples", ())
            if not each.raises
        }
        asked = [
            each._hypothesis_internal_use_settings.max_examples
            for each in layers
            if getattr(each, "_hypothesis_internal_settings_applied", False)
        ]
        return cls(
            handle._given_kwargs, [*explicit.values()], min(filter(is_given, asked), default=None)
        )


def _layers(check: Any) -> list[Any]:
    """The claim's function and those that it wraps, down to the one that `@given` has made."""
    layers = [getattr(check, "__func__", check)]
    while is_search(inner := getattr(layers[-1], "__wrapped__", None)):
        layers.append(inner)
    return layers


def body_of(check: Any, arguments: Inputs) -> Callable[..., None]:
    """The function under `@given`, which then lacks only its drawn arguments."""
    if any(_PACKAGE not in Path(each.__code__.co_filename).parents for each in _layers(check)[:-1]):
        return partial(_through_decorators, check, arguments)
    owner = [check.__self__] if ismethod(check) else []
    return partial(check.hypothesis.inner_test, *owner, **arguments)


def _through_decorators(check: Any, arguments: Inputs, /, **inputs: Any) -> None:
    """A user's decorator over `@given` has to be in force. So the whole test is called, and its
    first case is replaced by ours through `inner_test`, which is Hypothesis's hook for that."""
    handle, body = check.hypothesis, check.hypothesis.inner_test
    if again := getattr(body, "again", None):  # A rerun from within, where they are in force.
        return again(inputs)
    raised: list[BaseException] = []

    def once(*positional: Any, **named: Any) -> None:
        vars(once)["again"] = lambda others: body(*positional, **named | others)
        try:
            body(*positional, **named | inputs)
        except BaseException as error:
            raised.append(error)
        raise _Enough

    handle.inner_test = once
    try:
        with suppress(_Enough):
            check(**arguments)
    finally:
        handle.inner_test = body
    for error in raised:
        raise error
    return None


@dataclass
class Search:
    """Counts through a small domain, and climbs any other."""

    budget: int
    rng: np.random.Generator
    enumerable: int = 0
    """A domain of so many cases is exhausted, even if they are more than the budget."""
    spent: int = 0
    """The caller counts the cases that were worth something."""
    scores: Mapping[Hashable, Score] = field(default_factory=dict)
    """The caller sets those of each case."""
    proposed: int = 0
    held: Mapping[Key, Any] = field(default_factory=dict)
    """Choices that every case makes alike."""
    choices: Mapping[Key, Any] = field(default_factory=dict)
    """Those of the present case."""

    def __post_init__(self) -> None:
        self._odometer = Odometer(max(self.budget, self.enumerable))
        self._climber = Climber(self.rng, self.budget)
        self._is_stopped = False

    @property
    def is_exhausted(self) -> bool:
        return self._odometer.is_exhausted

    @property
    def has_climbed(self) -> bool:
        return self._climber.has_climbed

    def stop(self) -> None:
        """Try no case after this one."""
        self._is_stopped = True

    def run(self, given: Given, test: Callable[[Inputs], None], *, shrink: bool = True) -> None:
        """If `test` raises, Hypothesis shrinks its inputs and raises that again."""
        phases = [Phase.explicit, Phase.generate, *[Phase.shrink] * shrink]
        token = backend.next_case.set(self._next_case)
        try:
            with suppress(_Enough):
                _as_test(given, test, phases)()
        finally:
            backend.next_case.reset(token)

    @contextmanager
    def _next_case(self) -> Iterator[Choices]:
        odometer, self.scores = self._odometer, {}
        is_spent = self.spent >= self.budget or self.proposed >= _SPARE * max(self.budget, 20)
        if self._is_stopped or odometer.is_exhausted or (odometer.is_endless and is_spent):
            raise _Enough
        self.proposed += 1
        is_climbing = odometer.is_endless
        noted = Noted(FromPoint(self._climber.point) if is_climbing else odometer, self.held)
        self.choices = noted.made
        try:
            yield noted
        finally:
            self._climber.tell(self.scores) if is_climbing else odometer.advance()


def run_once(test: Callable[[], None]) -> None:
    """Call it where `assume`, `note` and the like may be used."""
    only = Given({"nothing": hypothesis.strategies.none()}, [{"nothing": None}])
    _as_test(only, lambda _: test(), [Phase.explicit])()


def _as_test(
    given: Given, test: Callable[[Inputs], None], phases: list[Phase]
) -> Callable[[], None]:
    def case(**drawn: Any) -> None:
        test(drawn)

    made = hypothesis.given(**given.strategies)(case)
    for inputs in given.explicit:
        made = hypothesis.example(**inputs)(made)
    # Every field is set, since `CI` changes the defaults.
    settings = hypothesis.settings(
        max_examples=10**9,
        derandomize=False,
        database=None,
        verbosity=Verbosity.quiet,
        phases=phases,
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
        deadline=None,
        print_blob=False,
        backend=backend.NAME,
    )
    return hypothesis.seed(0)(settings(made))
