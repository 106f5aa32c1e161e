import signal
import threading
from itertools import combinations

import pytest

from theory.orders.assumptions import Assumptions
from theory.orders.grammar import parse_relation


def assumptions(texts):
    return Assumptions({text: parse_relation(text) for text in texts})


def test_ctrl_c_inside_the_solver_is_an_interruption():
    # Twelve pigeons in eleven holes, which takes the solver long to rule out.
    pigeons = [f"p_{number}" for number in range(12)]
    apart = [f"max({a}/{b}, {b}/{a}) >~ d" for a, b in combinations(pigeons, 2)]
    hard = assumptions([*apart, *(f"{p} {end}" for p in pigeons for end in (">~ 1", "<~ d^10"))])

    def press_once_it_solves():
        while not any(each.name.startswith("ThreadPool") for each in threading.enumerate()):
            threading.Event().wait(0.01)
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=press_once_it_solves, daemon=True).start()
    try:
        with pytest.raises(KeyboardInterrupt):
            hard.nearest({})
    finally:
        signal.signal(signal.SIGINT, previous)
    assert assumptions(["n >> d"]).nearest({}) is not None
