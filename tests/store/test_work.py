import errno
from functools import partial, wraps
from pathlib import Path

import numpy as np
import pytest

from theory import Family, Inconclusive, seeded
from theory.errors import ClaimError
from theory.store.work import Store


def simulate(log, size):
    log.write_text(log.read_text() + "x" if log.exists() else "x")
    if size < 0:
        raise Inconclusive("no engine")
    return [size]


def test_workers_compute_once_and_cannot_spoil_each_others_result(tmp_path):
    log, store = tmp_path / "log", Store(tmp_path)
    store.call(simulate, log, 1).append("spoilt")
    assert store.call(simulate, log, 1) == Store(tmp_path).call(simulate, log, 1) == [1]
    assert store.call(simulate, log, 2) == [2]
    assert log.read_text() == "xx"


def test_an_inconclusive_outcome_is_shared_too(tmp_path):
    for _ in range(2):
        with pytest.raises(Inconclusive, match="no engine"):
            Store(tmp_path).call(simulate, tmp_path / "log", -1)
    assert (tmp_path / "log").read_text() == "x"


def test_a_method_is_keyed_by_its_object(tmp_path):
    sizes = [Store(tmp_path).call(Family({"n": n}).at, 10)["n"] for n in ("d", "d^2")]
    assert sizes == [10, 100]


def times(factor):
    return wraps(abs)(lambda x: factor * x)


DOUBLE, TREBLE = times(2), times(3)


def test_functions_of_one_name_keep_their_own_results(tmp_path):
    assert [Store(tmp_path).share(None, each, 1) for each in (abs, DOUBLE, TREBLE)] == [1, 2, 3]


@pytest.mark.parametrize("function", [lambda: 1, partial(int, 1)])
def test_a_function_without_a_name_of_its_own_is_refused(tmp_path, function):
    with pytest.raises(ClaimError, match="top level"):
        Store(tmp_path).call(function)


def test_a_full_disk_only_stops_the_sharing(tmp_path, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", full)
    assert Store(tmp_path).call(simulate, tmp_path / "log", 1) == [1]


def test_a_seed_depends_on_values_alone():
    assert seeded(np.int64(3)).random() == seeded(3).random()
    assert seeded(np.eye(1, 2000, 900)).random() != seeded(np.eye(1, 2000, 901)).random()
    with pytest.raises(ClaimError, match="differs from run to run"):
        seeded(object())
