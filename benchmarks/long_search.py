"""Three searches of the largest lists and arrays, for `search.py --long`.

The two of SciPy work on every entry of the largest input allowed, each between 0 and 1. All three
stop after the calls that a default run gives ours.
"""

import runpy
import warnings
from contextlib import suppress
from types import SimpleNamespace

import numpy as np
from hypothesis.errors import UnsatisfiedAssumption
from scipy.optimize import differential_evolution, minimize

from theory import seeded
from theory.claims.exploring import _EXAMPLES
from theory.judging.comparisons import score, worst_entry
from theory.search.adversary import Adversary, effort_for, height
from theory.search.inputs import Given, run_once
from theory.search.spaces import Rejected, Space


class Ended(BaseException):
    pass


class Contest:
    def __init__(self, check, seed):
        self.body, self.rng = check.hypothesis.inner_test, seeded(seed)
        self.space, self.is_broken = Space(Given.of(check).strategies, {}), False
        self.largest = Adversary(self.space, self.probe, self.rng).largest()
        self.calls = self.left = effort_for(self.largest.variables, _EXAMPLES)

    def probe(self, inputs):
        scores = {}

        def at_most(small, large, what=""):
            worst = worst_entry(*map(np.asarray, (small, large, 0)))
            scores[what] = score(worst.small, worst.large)

        if not self.left:
            raise Ended
        self.left -= 1
        evidence = SimpleNamespace(at_most=at_most, at_least=lambda a, b, what="": at_most(b, a))
        with suppress(UnsatisfiedAssumption, ArithmeticError, ValueError):
            self.body(evidence=evidence, **inputs)
        if any(height(each) > 1e-6 for each in scores.values()):
            self.is_broken = True
            raise Ended
        return scores

    def depth(self, x):
        point, start = self.largest.copy(), 0
        for block in point.blocks:
            block.entries.flat[:] = x[start : (start := start + block.entries.size)]
        try:
            scores = self.probe(point.inputs(self.space))
        except Rejected:
            scores, self.left = {}, max(self.left - 1, 0)
        return -max(map(height, scores.values()), default=height(None))


def ours(contest):
    for _ in Adversary(contest.space, contest.probe, contest.rng, contest.left).violations():
        pass


def evolution(contest):
    """With a population of 50: SciPy's own, 15 for each variable, would outlast the calls."""
    size = contest.largest.variables
    while contest.left:
        start = contest.rng.random((50, size))
        differential_evolution(contest.depth, [(0, 1)] * size, init=start, tol=0, seed=contest.rng)


def restarts(contest):
    size = contest.largest.variables
    while contest.left:
        minimize(contest.depth, contest.rng.random(size), method="L-BFGS-B", bounds=[(0, 1)] * size)


METHODS = {"Ours": ours, "Differential evolution": evolution, "L-BFGS with restarts": restarts}


def problems(folder):
    for file in sorted(folder.glob("test_*.py")):
        text = file.read_text(encoding="utf-8")
        for name, check in runpy.run_path(str(file)).items():
            name = name.removeprefix("test_")
            if f'.false.{name.replace("_", "-")}"' in text and hasattr(check, "hypothesis"):
                yield name, lambda seed, check=check: check


def finds(method, check, seed):
    found = []

    def run():
        contest = Contest(check, seed)
        with suppress(Ended), warnings.catch_warnings(action="ignore"):
            method(contest)
        found.append(contest.is_broken)

    run_once(run)
    return found[0]
