import os
import signal
import threading
from itertools import combinations
from unittest.mock import patch

import pytest
import z3

from theory.orders.assumptions import Assumptions
from theory.orders.syntax.grammar import parse_relation


def assumptions(texts):
    return Assumptions({text: parse_relation(text) for text in texts})


def test_ctrl_c_inside_the_solver_is_an_interruption():
    # Twelve pigeons in eleven holes, which takes the solver long to rule out.
    pigeons = [f"p_{number}" for number in range(12)]
    apart = [f"max({a}/{b}, {b}/{a}) >~ d" for a, b in combinations(pigeons, 2)]
    hard = assumptions([*apart, *(f"{p} {end}" for p in pigeons for end in (">~ 1", "<~ d^10"))])

    check = z3.Solver.check

    def check_and_press(solver):
        threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
        return check(solver)

    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt), patch.object(z3.Solver, "check", check_and_press):
            hard.nearest({})
    finally:
        signal.signal(signal.SIGINT, previous)
    assert assumptions(["n >> d"]).nearest({}) is not None
