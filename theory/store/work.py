"""The store: shared simulations, and whatever else is worth keeping under a key."""

import os
import pickle
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from inspect import ismethod
from pathlib import Path
from typing import TypeVar

import cloudpickle
from platformdirs import user_cache_path

from theory.errors import ClaimError, Inconclusive
from theory.store.shelf import Shelf
from theory.store.sources import Installation, Sources, digest, installation

T = TypeVar("T")

# Results of fewer bytes are not worth a second trip to the disk.
_SMALL = 20_000
_MOST_WAITING = 50


def lasting_folder() -> Path | None:
    """The user's own: entries are pickles, so none that comes with a project may be read."""
    with suppress(OSError, RuntimeError):
        folder = Path(os.environ.get("LEMMACHECK_STORE") or user_cache_path("lemmacheck"))
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return folder.absolute() if os.access(folder, os.W_OK) else None
    return None


@dataclass(frozen=True)
class Store:
    """With no folder, results are kept in this process alone."""

    scratch: Path | None = None
    """Private to the run. Its name tells the run from others."""
    lasting: Path | None = None
    is_fresh: bool = False
    """Whether what other runs have kept is to be passed over, and replaced."""
    _kept: dict[str, bytes] = field(default_factory=dict)
    _waiting: dict[Installation | Sources, list[tuple[str, bytes]]] = field(default_factory=dict)

    def recall(self, key: str) -> bytes | None:
        if self.lasting is None or (entry := Shelf(self.lasting).get(key)) is None:
            return None
        run, _, content = entry.partition(b"\0")
        return content if run == self._run or not self.is_fresh else None

    def keep(self, key: str, content: bytes, sources: Installation | Sources) -> None:
        """For later runs, with what is waiting, unless its sources have changed under it."""
        self._waiting.setdefault(sources, []).append((key, content))
        self._write(sources)

    def flush(self) -> None:
        """Keep all that is waiting."""
        for sources in [*self._waiting]:
            self._write(sources)

    def prune(self) -> None:
        self.flush()
        if self.lasting:
            Shelf(self.lasting).prune()

    def call(self, function: Callable[..., T], *arguments: object) -> T:
        """Call a pure function of our own, unless this run or an earlier one has done so."""
        return self.share(installation() if self.lasting else None, function, *arguments)

    def share(
        self, sources: Installation | Sources | None, function: Callable[..., T], *arguments: object
    ) -> T:
        """Without `sources`, the result serves this run only. Every caller gets a copy of its own,
        so that no claim can spoil another's."""
        if "<" in getattr(function, "__qualname__", "<nameless>"):
            raise ClaimError("Only a function at the top level of a module can be shared.")
        owner, plain = (
            (function.__self__, function.__func__) if ismethod(function) else (None, function)
        )
        try:
            # By name if the name leads back to it, and otherwise with its code and its closure.
            code = cloudpickle.dumps(plain)
        except Exception:  # What cannot be pickled may raise anything, and has no identity to key.
            return function(*arguments)
        given = [*map(pickle.dumps, (owner, *arguments))]
        key = digest(code, *map(_hashed, given))

        def pickled() -> bytes:
            try:
                return pickle.dumps(function(*arguments))
            except Inconclusive as reason:
                return pickle.dumps(Inconclusive(*reason.args))

        if (stored := self._kept.get(key)) is None:
            made_from = sources.key(b"".join([code, *given])) if sources and self.lasting else None
            stored = self._once(digest(key, made_from), sources if made_from else None, pickled)
            if not self.scratch or len(stored) < _SMALL:
                self._kept[key] = stored
        outcome = pickle.loads(stored)
        if isinstance(outcome, Inconclusive):
            raise outcome
        return outcome

    def _once(
        self, key: str, sources: Installation | Sources | None, compute: Callable[[], bytes]
    ) -> bytes:
        if self.scratch is None:
            return compute()
        own = Shelf(self.scratch)

        def recall() -> bytes | None:
            return own.get(key) or (self.recall(key) if sources else None)

        if (content := recall()) is None:
            with own.reserved(key):
                if (content := recall()) is None:
                    own.put(key, content := compute())
                    if sources:
                        self._keep_soon(key, content, sources)
        return content

    def _keep_soon(self, key: str, content: bytes, sources: Installation | Sources) -> None:
        """Results wait for others, since looking at all the files takes longer than a small
        simulation does."""
        self._waiting.setdefault(sources, []).append((key, content))
        if len(self._waiting[sources]) > _MOST_WAITING:
            self._write(sources)

    def _write(self, sources: Installation | Sources) -> None:
        entries = self._waiting.pop(sources)
        if self.lasting and sources.is_current():
            for key, content in entries:
                Shelf(self.lasting).put(key, b"\0".join([self._run, content]))

    @property
    def _run(self) -> bytes:
        return os.fsencode(self.scratch or "")


@lru_cache(maxsize=4096)
def _hashed(argument: bytes) -> str:
    """Equal arguments may pickle differently."""
    return hashed(pickle.loads(argument))


def hashed(value: object) -> str:
    """The same for equal values, but slow."""
    import joblib

    return str(joblib.hash(value))
