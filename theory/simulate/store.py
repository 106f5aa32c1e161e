"""Share simulations between the claims and the workers of one run."""

import pickle
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from inspect import ismethod
from pathlib import Path
from typing import TypeVar

import joblib
from filelock import FileLock

from theory._files import replacing
from theory.errors import ClaimError, Inconclusive, InputError

T = TypeVar("T")

# Results of fewer bytes are not worth a second trip to the disk.
_SMALL = 20_000


@dataclass(frozen=True)
class Store:
    """Results of pure functions. `folder` is private to the run, so its pickles are our own."""

    folder: Path | None = None
    """Without one, results are kept in this process alone."""
    _kept: dict[str, bytes] = field(default_factory=dict)

    def call(self, function: Callable[..., T], *arguments: object) -> T:
        """Every caller gets a copy of its own, so that no claim can spoil another's."""
        name = getattr(function, "__qualname__", "<nameless>")
        if "<" in name:
            raise ClaimError("Only a function at the top level of a module can be shared.")
        owner = function.__self__ if ismethod(function) else None
        key = _key(pickle.dumps((function.__module__, name, owner, arguments)))

        def pickled() -> bytes:
            try:
                return pickle.dumps(function(*arguments))
            except Inconclusive as reason:
                return pickle.dumps(Inconclusive(*reason.args))

        if (stored := self._kept.get(key)) is None:
            stored = _on_disk(self.folder / key, pickled) if self.folder else pickled()
            if not self.folder or len(stored) < _SMALL:
                self._kept[key] = stored
        outcome = pickle.loads(stored)
        if isinstance(outcome, Inconclusive):
            raise outcome
        return outcome


@lru_cache(maxsize=4096)
def _key(call: bytes) -> str:
    """Equal calls may pickle differently. joblib's hash sees through that, but is slow."""
    return str(joblib.hash(pickle.loads(call)))


def _on_disk(path: Path, compute: Callable[[], bytes]) -> bytes:
    with FileLock(path.with_suffix(".lock")):
        if path.exists():
            return path.read_bytes()
        outcome = compute()
        # On a full disk the result is only not shared.
        with suppress(InputError), replacing(path) as scratch:
            scratch.write_bytes(outcome)
        return outcome
