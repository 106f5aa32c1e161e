"""A point of a `Space`: sizes, and for each block a pattern or its entries one by one."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from theory.judging.judge import Array
from theory.search.patterns import Pattern
from theory.search.spaces import Space


@dataclass
class Block:
    entries: Array
    zero: float
    is_smooth: bool
    pattern: Pattern | None = None
    """While it has one, its entries follow its shape."""


@dataclass
class Candidate:
    """What it lacks is drawn when it is first asked for, in the order of the strategies."""

    rng: np.random.Generator
    reach: float = 1.0
    """How large a size that is drawn is: 1 is the largest allowed."""
    has_patterns: bool = True
    is_warped: bool = False
    sizes: list[float] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)
    _asked: list[int] = field(default_factory=lambda: [0, 0])

    def inputs(self, space: Space) -> dict[str, Any]:
        self._asked = [0, 0]
        found = space.inputs(self)
        del self.sizes[self._asked[0] :], self.blocks[self._asked[1] :]
        return found

    def size(self) -> float:
        if (index := self._next(0)) == len(self.sizes):
            self.sizes.append(self.reach if self.rng.random() < 0.8 else self.rng.random())
        return self.sizes[index]

    def block(self, shape: tuple[int, ...], zero: float, *, is_smooth: bool) -> Array:
        if (index := self._next(1)) == len(self.blocks):
            self.blocks.append(Block(np.empty(0), zero, is_smooth, self._pattern(shape, zero)))
        block = self.blocks[index]
        if block.pattern and shape:
            block.entries = block.pattern.at(shape, zero)
        elif block.entries.shape != shape:
            kept, block.entries = block.entries, self.rng.random(shape)
            if kept.ndim == len(shape) and kept.size:  # A shorter one keeps its beginning.
                common = (*map(slice, np.minimum(kept.shape, shape)),)
                block.entries[common] = kept[common]
        return block.entries

    @property
    def variables(self) -> int:
        return sum(each.entries.size for each in self.blocks)

    @property
    def smooth(self) -> Array:
        """The coordinates that a gradient can move."""
        return np.concatenate([[], *(e.entries.ravel() for e in self.blocks if e.is_smooth)])

    def copy(self, *, keeps_patterns: bool = True) -> Self:
        blocks = [
            replace(e, entries=e.entries.copy(), pattern=e.pattern if keeps_patterns else None)
            for e in self.blocks
        ]
        return replace(self, sizes=[*self.sizes], blocks=blocks)

    def with_smooth(self, coordinates: Array) -> Self:
        changed, start = self.copy(keeps_patterns=False), 0
        for each in (block for block in changed.blocks if block.is_smooth):
            each.entries.flat[:] = coordinates[start : start + each.entries.size]
            start += each.entries.size
        return changed

    def moved(self, *, keeps_patterns: bool) -> Self:
        """With a size, a pattern or some entries changed a little, or set to a corner."""
        rng, changed = self.rng, self.copy(keeps_patterns=keeps_patterns)
        step, chance = 0.3 * 0.03 ** rng.random(), max(0.5, 1 / (len(self.blocks) or 1))
        if changed.sizes and rng.random() < 0.15:
            index = rng.integers(len(changed.sizes))
            changed.sizes[index] = float(np.clip(changed.sizes[index] + rng.normal(0, 0.3), 0, 1))
        for each in (block for block in changed.blocks if rng.random() < chance):
            if each.pattern and each.entries.ndim:
                each.pattern = each.pattern.moved(rng, each.zero, step)
            elif size := each.entries.size:
                start = rng.integers(size)
                at = slice(start, start + int(size ** (rng.random() ** 3)))
                near = np.clip(each.entries.flat[at] + step * rng.standard_normal(), 0, 1)
                is_near = each.is_smooth and rng.random() < 0.6
                each.entries.flat[at] = (
                    near if is_near else rng.choice([0, 1, each.zero, rng.random()])
                )
        return changed

    def cornered(self, index: int, place: int, corner: float) -> Self:
        changed = self.copy(keeps_patterns=False)
        changed.blocks[index].entries.flat[place] = corner
        return changed

    def _next(self, kind: int) -> int:
        self._asked[kind] += 1
        return self._asked[kind] - 1

    def _pattern(self, shape: tuple[int, ...], zero: float) -> Pattern | None:
        if not (self.has_patterns and shape):
            return None
        earlier = [each.pattern for each in self.blocks if each.pattern]
        return (
            earlier[-1]
            if earlier and self.rng.random() < 0.3
            else Pattern.drawn(self.rng, shape, zero)
        )
