"""Run a piece of a check again, to see whether a comparison that it has broken is only rounding."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from theory.judging.judge import Array
from theory.measuring.reruns import Reruns
from theory.measuring.starts import Start

__tracebackhide__ = True

Mark = tuple[Hashable, int]
"""Where a comparison is called from, and how many were made there before it."""
Tape = dict[Mark, tuple[Array, Array]]


class _FarEnough(BaseException):
    """Not an `Exception`, which the check might catch."""


@dataclass
class Piece:
    """One call of the user's code: on drawn inputs, at a setting, or the whole check."""

    call: Callable[[], object]
    start: Start
    aside: Callable[[], AbstractContextManager[object]]
    """Within this, nothing that the check finds is kept."""
    tape: Tape | None = None
    """While it is being run again, the sides of each comparison so far."""
    _made: Counter[Hashable] = field(default_factory=Counter)
    _keys: list[tuple[object, ...]] = field(default_factory=list)
    _tapes: list[Tape] = field(default_factory=list)
    _last: Mark | None = None

    def mark(self, place: Hashable, small: Array, large: Array) -> Mark:
        mark = place, self._made[place]
        self._made[place] += 1
        if self.tape is not None:
            self.tape[mark] = small.copy(), large.copy()
            if mark == self._last:
                raise _FarEnough
        return mark

    def key(self, key: tuple[object, ...]) -> tuple[object, ...]:
        """Of a generator. If it was computed, a rerun's may differ in the last digit."""
        index, self._made["keys"] = self._made["keys"], self._made["keys"] + 1
        if self.tape is None:
            self._keys.append(key)
        return self._keys[index] if index < len(self._keys) else key

    def reruns(self, mark: Mark, reruns: Reruns) -> Iterator[tuple[Array, Array]]:
        """That comparison's sides under the other rounding modes.

        The first reruns stop there. If the check goes on to break another, the next go to its end.
        """
        if not any(mark in each for each in self._tapes):
            last, self._tapes = None if self._tapes else mark, []
            self._pending = reruns.of(partial(self._again, last))
        yield from (each[mark] for each in [*self._tapes] if mark in each)
        for tape in self._pending:
            self._tapes.append(tape)
            yield from [tape[mark]] if mark in tape else []

    def repeats(self, mark: Mark, sides: tuple[Array, Array]) -> bool:
        again = self._again(mark).get(mark)
        return again is not None and all(map(np.array_equal, again, sides))

    def _again(self, last: Mark | None) -> Tape:
        made, present = self._made, Start(self.start.generators)
        self._made, self._last, self.tape = Counter(), last, (tape := Tape())
        self.start.restore()
        try:
            with self.aside(), suppress(Exception, _FarEnough):
                self.call()
        finally:
            self._made, self.tape = made, None
            present.restore()
        return tape
