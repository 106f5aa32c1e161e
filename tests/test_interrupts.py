import signal

import pytest

from theory._interrupts import uninterrupted


class Finalised:
    def __del__(self):
        signal.raise_signal(signal.SIGINT)


def test_ctrl_c_in_a_finaliser_is_not_lost():
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt), uninterrupted():
            Finalised()
    finally:
        signal.signal(signal.SIGINT, before)
