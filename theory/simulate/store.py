"""Share simulations between the claims and the workers of one run."""

import pickle
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from inspect import ismethod
from pathlib import Path
from typing import Any, TypeVar

import joblib
from filelock import FileLock

from theory._files import replacing
from theory.errors import ClaimError, Inconclusive, InputError

T = TypeVar("T")


@dataclass(frozen=True)
class Store:
    """Results of pure functions. `folder` is private to the run, so its pickles are our own."""

    folder: Path

    def call(self, function: Callable[..., T], *arguments: object) -> T:
        """Every caller gets a copy of its own, so that no claim can spoil another's."""
        name = getattr(function, "__qualname__", "<nameless>")
        if "<" in name:
            raise ClaimError("Only a function at the top level of a module can be shared.")
        owner = function.__self__ if ismethod(function) else None
        path = self.folder / joblib.hash((function.__module__, name, owner, arguments))
        outcome = _load_or_compute(path, lambda: function(*arguments))
        if isinstance(outcome, Inconclusive):
            raise Inconclusive(*outcome.args)
        return outcome


def _load_or_compute(path: Path, compute: Callable[[], object]) -> Any:
    with FileLock(path.with_suffix(".lock")):
        if path.exists():
            return pickle.loads(path.read_bytes())
        try:
            outcome = compute()
        except Inconclusive as reason:
            outcome = Inconclusive(*reason.args)
        # On a full disk the result is only not shared.
        with suppress(InputError), replacing(path) as scratch:
            scratch.write_bytes(pickle.dumps(outcome))
        return outcome
