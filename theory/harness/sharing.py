"""Share simulations between the claims and the workers of one run."""

import pickle
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import joblib
from filelock import FileLock

from theory.errors import ClaimError, Inconclusive

T = TypeVar("T")

_KEPT_IN_MEMORY = 64


@dataclass(frozen=True)
class Store:
    """Results of pure functions. `folder` is private to the run, so its pickles are our own."""

    folder: Path
    _recent: dict[str, Any] = field(default_factory=dict)

    def call(self, function: Callable[..., T], *arguments: object) -> T:
        if "<" in function.__qualname__:
            raise ClaimError("Only a function at the top level of a module can be shared.")
        key = joblib.hash((function.__module__, function.__qualname__, arguments))
        if key in self._recent:
            outcome = self._recent.pop(key)
        else:
            outcome = self._load_or_compute(key, lambda: function(*arguments))
        self._recent[key] = outcome
        if len(self._recent) > _KEPT_IN_MEMORY:
            del self._recent[next(iter(self._recent))]
        if isinstance(outcome, Inconclusive):
            raise Inconclusive(*outcome.args)
        return outcome

    def _load_or_compute(self, key: str, compute: Callable[[], object]) -> Any:
        path = self.folder / key
        with FileLock(path.with_suffix(".lock")):
            if path.exists():
                return pickle.loads(path.read_bytes())
            try:
                outcome = compute()
            except Inconclusive as reason:
                outcome = Inconclusive(*reason.args)
            # A worker that is killed while it writes must not leave half a file behind.
            path.with_suffix(".part").write_bytes(pickle.dumps(outcome))
            path.with_suffix(".part").replace(path)
            return outcome
