"""How often three searches break the planted and the classic false claims.

    python benchmarks/search.py [--evaluations N] [--seeds N]
    python benchmarks/search.py --long benchmarks/statements/long [--seeds N]

Each gets the same strategies and the same number of evaluations. Differential evolution works on
the unit cube that our backend maps to those strategies.
"""

import argparse
import runpy
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import hypothesis
import long_search
import numpy as np
from hypothesis import HealthCheck, Phase
from scipy.optimize import differential_evolution

from theory import seeded
from theory.judging.comparisons import score, worst_entry
from theory.search import backend
from theory.search.choices import FromPoint
from theory.search.climber import Point
from theory.search.inputs import Given, Search, _as_test, _Enough

HERE = Path(__file__).parent


class Found(BaseException):
    pass


class Spent(BaseException):
    pass


class Counted:
    """Runs a check on drawn inputs, and says how near it came to failing."""

    def __init__(self, check, most):
        self.body, self.given, self.left = check.hypothesis.inner_test, Given.of(check), most

    def __call__(self, inputs):
        scores = []

        def at_most(small, large, what=""):
            worst = worst_entry(*map(np.asarray, (small, large, 0)))
            if worst.broken:
                raise Found
            scores.append(score(worst.small, worst.large))

        if (left := self.left) == 0:
            raise Spent
        self.left = left - 1
        evidence = SimpleNamespace(at_most=at_most, at_least=lambda a, b, what="": at_most(b, a))
        self.body(evidence=evidence, **inputs)
        return max(scores)


def as_number(closeness):
    return closeness.value if closeness.rank else closeness.value - 1000


def ours(counted, seed):
    search = Search(counted.left, seeded(seed))

    def case(inputs):
        search.scores = {"the bound": counted(inputs)}

    search.run(counted.given, case)


def targeting(counted, seed):
    phases, quiet = [Phase.generate, Phase.target], {"deadline": None, "database": None}

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=counted.left, phases=phases, suppress_health_check=list(HealthCheck), **quiet
    )
    @hypothesis.given(**counted.given.strategies)
    def test(**inputs):
        hypothesis.target(as_number(counted(inputs)))

    test()


def evolution(counted, seed):
    rng, points, values = seeded(seed), [], []

    @contextmanager
    def next_case():
        if not points:
            raise _Enough
        yield FromPoint(points.pop())

    def run(test, point):
        points.append(point)
        backend.next_case.set(next_case)
        with suppress(_Enough):
            test()
        return point

    # The coordinates that the strategies ask for, found without running the check.
    idle = _as_test(counted.given, lambda inputs: None, [Phase.generate])
    keys = list(dict.fromkeys(key for _ in range(10) for key in run(idle, Point(rng)).used))

    def case(inputs):
        if not points:  # Hypothesis first tries a simplest case of its own, which is not counted.
            values.append(counted(inputs))

    test = _as_test(counted.given, case, [Phase.generate])

    def loss(x):
        values.clear()
        run(test, Point(rng, given=dict(zip(keys, x, strict=True))))
        return -as_number(values[0]) if values else 1e6

    while True:
        differential_evolution(loss, [(0, 1)] * len(keys), polish=False, tol=0, seed=rng)


METHODS = {"Ours": ours, "Hypothesis's targeting": targeting, "Differential evolution": evolution}


def problems():
    for plant in runpy.run_path(str(HERE / "planted.py"))["plants"]():
        if plant.basis == "search" and not plant.true:
            yield plant.name, lambda seed, plant=plant: plant.make(seeded(plant.name, seed))
    for name, check in runpy.run_path(str(HERE.parent / "examples/classics/test_false.py")).items():
        if name.startswith("test_"):
            yield name.removeprefix("test_"), lambda seed, check=check: check


def finds(method, check, seed, evaluations):
    try:
        with suppress(Spent):
            method(Counted(check, evaluations), seed)
    except Found:
        return True
    return False


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--evaluations", type=int, default=1000)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--long", type=Path, help="a folder of claims on sequences and matrices")
    given = parser.parse_args()
    if given.long:
        methods, cases = long_search.METHODS, long_search.problems(given.long)
        is_found = long_search.finds
    else:
        methods, cases = METHODS, problems()
        is_found = partial(finds, evaluations=given.evaluations)
    print(f"| Claim | {' | '.join(methods)} |\n|---|--:|--:|--:|")
    totals = np.zeros(3, int)
    for name, make in cases:
        found = [
            sum(is_found(method, make(seed), seed) for seed in range(given.seeds))
            for method in methods.values()
        ]
        totals += found
        print("|", " | ".join(map(str, [name, *found])), "|", flush=True)
    print("|", " | ".join(map(str, ["All", *totals])), "|")


if __name__ == "__main__":
    main()
