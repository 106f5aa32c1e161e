"""The store: shared simulations, and whatever else is worth keeping under a key."""

import hashlib
import pickle
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from inspect import ismethod
from pathlib import Path
from typing import TypeVar

import joblib

from _lemmacheck import watch
from theory.errors import ClaimError, Inconclusive
from theory.store.provenance import Provenance
from theory.store.shelf import Shelf

T = TypeVar("T")

# Results of fewer bytes are not worth a second trip to the disk.
_SMALL = 20_000


@dataclass(frozen=True)
class Store:
    """With no folder, results are kept in this process alone."""

    scratch: Path | None = None
    """Private to the run. Its name tells the run from others."""
    lasting: Path | None = None
    provenance: Provenance | None = None
    """Without it, nothing outlasts the run."""
    is_fresh: bool = False
    """Whether what other runs have kept is to be passed over, and replaced."""
    _kept: dict[str, bytes] = field(default_factory=dict)

    @property
    def shelf(self) -> Shelf | None:
        folder = self.lasting or self.scratch
        return Shelf(folder, self.scratch) if folder and self.scratch else None

    def with_provenance(self) -> "Store":
        """For once the checks are collected."""
        if not (self.lasting and self.scratch):
            return self
        return replace(self, provenance=Provenance(ignored=(self.lasting, self.scratch)))

    def lasting_key(self, inputs: object, files: Iterable[str]) -> str | None:
        """For work on these inputs by the code in these files. None if it cannot be kept."""
        code = self.provenance and self.lasting and self.provenance.key(files)
        return (
            hashlib.sha256(f"{code} {inputs!r}".encode(errors="replace")).hexdigest()
            if code
            else None
        )

    def recall(self, key: str) -> bytes | None:
        """What was kept under the key, if all that it was made from is unchanged."""
        if self.shelf is None or (entry := self.shelf.get(key)) is None:
            return None
        run, sources, content = pickle.loads(entry)
        is_own = run == str(self.scratch)
        if self.provenance is None:
            return content if is_own else None
        if (
            sources is not None
            and (is_own or not self.is_fresh)
            and self.provenance.vouches_for(sources)
        ):
            return content
        if is_own:  # What is made from it is no better vouched for.
            watch.escapes.add("a shared result")
        return content if is_own else None

    def keep(self, key: str, content: bytes) -> None:
        if self.shelf:
            sources = self.provenance and self.provenance.sources()
            self.shelf.put(key, pickle.dumps((str(self.scratch), sources, content)))

    def call(self, function: Callable[..., T], *arguments: object) -> T:
        """Every caller gets a copy of its own, so that no claim can spoil another's."""
        name = getattr(function, "__qualname__", "<nameless>")
        if "<" in name:
            raise ClaimError("Only a function at the top level of a module can be shared.")
        owner = function.__self__ if ismethod(function) else None
        key = _key(call := pickle.dumps((function.__module__, name, owner, arguments)))

        def pickled() -> bytes:
            try:
                return pickle.dumps(function(*arguments))
            except Inconclusive as reason:
                return pickle.dumps(Inconclusive(*reason.args))

        if (stored := self._kept.get(key)) is None:
            stored = self._once(key, call, pickled)
            if not self.scratch or len(stored) < _SMALL:
                self._kept[key] = stored
        outcome = pickle.loads(stored)
        if isinstance(outcome, Inconclusive):
            raise outcome
        return outcome

    def _once(self, digest: str, call: bytes, compute: Callable[[], bytes]) -> bytes:
        if (shelf := self.shelf) is None:
            return compute()
        # The pickle names the function's module, and those of any classes among the arguments.
        files = self.provenance.files_named_in(call) if self.provenance else []
        key = self.lasting_key(digest, files) or f"{digest}-{shelf.locks.name}"
        if (content := self.recall(key)) is None:
            with shelf.reserved(key):
                if (content := self.recall(key)) is None:
                    self.keep(key, content := compute())
        return content


@lru_cache(maxsize=4096)
def _key(call: bytes) -> str:
    """Equal calls may pickle differently. joblib's hash sees through that, but is slow."""
    return str(joblib.hash(pickle.loads(call)))
