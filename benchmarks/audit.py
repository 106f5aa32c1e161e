"""Time the audit of 20 and of 200 assumptions, with as many steps and symbols, in four shapes.

python benchmarks/audit.py
"""

import random
import time
from collections.abc import Callable

from theory.results.scenario import Section

SMALL, LARGE = 20, 200
Shape = Callable[[int], list[tuple[str, str]]]
"""Given a size, that many pairs of an assumption and a step. Some of the steps fail."""


def chain(size: int) -> list[tuple[str, str]]:
    steps = ("x{0} << x{1}", "x{0} << x{1}", "x{0} d << x{1}", "x{1} << x{0}")
    return [(f"x{k} << x{k + 1}", steps[k % 4].format(k, min(k + 3, size))) for k in range(size)]


def bounded_chain(size: int) -> list[tuple[str, str]]:
    """With both ends held, no link can be left out of any question."""
    last = f"x{size - 2}"
    return [("1 << x0", "x0 << d"), *chain(size - 2), (f"{last} << d", f"{last} >> 1")]


def pairs(size: int) -> list[tuple[str, str]]:
    steps = ("x{0} << d", "x{0} <~ y{0}", "x{0} d << y{0}", "d << x{0}")
    return [
        (f"y{k // 2} << d" if k % 2 else f"x{k // 2} << y{k // 2}", steps[k % 4].format(k // 2))
        for k in range(size)
    ]


def sparse(size: int) -> list[tuple[str, str]]:
    """A random order, with powers and factors of log d."""
    draw, found = random.Random(0), []
    for k in range(size):
        low, high = sorted(draw.sample(range(size), 2))
        power, logs = draw.randint(1, 3), draw.randint(1, 3)
        step = f"x{low}^{power} << x{high}" if k % 2 else f"x{low} << x{draw.randrange(size)} d"
        found.append((f"x{low}^{power} log(d)^{logs} << x{high}", step))
    return found


def seconds(shape: Shape, size: int) -> float:
    lines = shape(size)
    section = Section(
        assumptions={f"A{k}": text for k, (text, _) in enumerate(lines)},
        steps={f"S{k}": text for k, (_, text) in enumerate(lines)},
    )
    started = time.process_time()
    section.audit({})
    return time.process_time() - started


if __name__ == "__main__":
    seconds(chain, 2)  # Loads Z3.
    for shape in (pairs, sparse, chain, bounded_chain):
        small, large = seconds(shape, SMALL), seconds(shape, LARGE)
        print(
            f"{shape.__name__}: {small:.2f} CPU seconds for {SMALL} and {large:.2f} for {LARGE}, "
            f"{large / small:.0f} times as long."
        )
