import csv
import os
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

from theory.cli import main
from theory.cutmix.commands.phase_diagram import Sweep
from theory.studies.sweep import execution
from theory.studies.sweep.diagram import Diagram

BASE = ["sweep", "--scenario", "separation", "--steps", "60"]
# Cells that train, that diverge, and that are no setting.
GRID = [*BASE, "--vary", "rho_R=0.1,0.4,0.99", "--vary", "eta=0.5,1e4", "--seeds", "2"]
CELLS = 3 * 2 * 2 * 3
SMALL = [*BASE, "--method", "erm", "--jobs", "1", "--out", "s.csv"]
PATIENCE = 120


def read(path):
    with Path(path).open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    """The rows of an undisturbed sweep, in this process."""
    path = tmp_path_factory.mktemp("reference") / "rows.csv"
    with pytest.raises(SystemExit) as stop:
        main([*GRID, "--jobs", "1", "--out", str(path)])
    assert stop.value.code == 0
    return path


@pytest.fixture
def undrawn(monkeypatch):
    monkeypatch.setattr(Diagram, "save", lambda *_: None)


@pytest.fixture
def simulated(monkeypatch, undrawn):
    """The cells that are run in this process."""
    seen, simulate = [], Sweep.simulate
    monkeypatch.setattr(Sweep, "simulate", lambda self, c: seen.append(c) or simulate(self, c))
    return seen


def test_every_cell_is_a_row(reference):
    rows = read(reference)
    assert len(rows) == CELLS
    mixed = [row for row in rows if row["method"] == "cutmix"]
    assert {(row["rho_R"], row["eta"], row["status"]) for row in mixed} == {
        *((rho, "0.5", "ok") for rho in ("0.1", "0.4")),
        *((rho, "10000", "diverged") for rho in ("0.1", "0.4")),
        *(("0.99", eta, "invalid") for eta in ("0.5", "10000")),
    }
    outputs = [row["output_rare"] for row in rows if row["status"] == "ok"]
    assert len(set(outputs)) > len(outputs) / 2  # The two seeds differ.
    assert reference.with_suffix(".png").read_bytes().startswith(b"\x89PNG")


def test_two_processes_give_the_same_rows(reference, lemmacheck, undrawn, tmp_path):
    finished = lemmacheck(*GRID, "--jobs", 2)
    assert (finished.status, finished.err) == (0, "")
    assert (tmp_path / "reports/sweep.csv").read_bytes() == reference.read_bytes()


@pytest.mark.slow
def test_a_dask_cluster_gives_the_same_rows(reference, lemmacheck, undrawn):
    distributed = pytest.importorskip("distributed")
    with (
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=2,
            host="127.0.0.1",
            dashboard_address=None,
            worker_dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        ) as cluster,
        distributed.Client(cluster) as client,
    ):
        finished = lemmacheck(*GRID, "--scheduler", cluster.scheduler_address, "--out", "dask.csv")
        counts = client.run(lambda dask_worker: dask_worker.state.executed_count).values()
    assert finished.status == 0, finished.err
    assert len(counts) == 2
    assert min(counts) > 0
    assert sum(counts) >= CELLS
    assert Path("dask.csv").read_bytes() == reference.read_bytes()


def test_a_killed_sweep_resumes_with_the_same_rows(reference, lemmacheck, simulated, tmp_path):
    path = tmp_path / "killed.csv"
    arguments = [*GRID, "--jobs", "1", "--out", str(path)]
    # The eleventh cell never ends, so the kill cannot come too late on a quick machine.
    stalling = (
        "import itertools, sys, time, theory.cli, theory.cutmix.commands.phase_diagram as paper\n"
        "count, simulate = itertools.count(), paper.Sweep.simulate\n"
        "paper.Sweep.simulate = lambda *a: simulate(*a) if next(count) < 10 else time.sleep(600)\n"
        "theory.cli.main(sys.argv[1:])"
    )
    with subprocess.Popen([sys.executable, "-c", stalling, *arguments]) as process:
        try:
            deadline = time.monotonic() + PATIENCE
            while not path.exists() or path.read_bytes().count(b"\n") <= 10:
                assert process.poll() is None
                assert time.monotonic() < deadline
                time.sleep(0.02)
            assert "another sweep is writing" in lemmacheck(*arguments).err
        finally:
            process.kill()
    assert process.returncode == -signal.SIGKILL
    os.truncate(path, path.stat().st_size - 20)  # As if the kill had come during the tenth row.

    finished = lemmacheck(*arguments)
    assert f"{CELLS} cells: {CELLS - 9} run, 9 reused." in finished.out
    assert len(simulated) == len(set(simulated)) == CELLS - 9
    assert path.read_bytes() == reference.read_bytes()


def test_a_wider_sweep_reuses_cells_and_a_narrower_one_loses_none(lemmacheck, simulated):
    lemmacheck(*SMALL, "--vary", "rho_R=0.1,0.3", "--seeds", 1)
    first = read("s.csv")
    simulated.clear()
    lemmacheck(*SMALL, "--vary", "rho_R=0.1:0.3:3", "--seeds", 2)
    new = [(cell.point[0], cell.seed) for cell in simulated]
    assert sorted(new) == [(0.1, 1), (0.2, 0), (0.2, 1), (0.3, 1)]
    wide = read("s.csv")
    assert all(row in wide for row in first)
    assert "0 run, 1 reused" in lemmacheck(*SMALL, "--vary", "rho_R=0.2", "--seeds", 1).out
    assert read("s.csv") == wide


def test_a_cell_that_did_not_fit_is_tried_again(lemmacheck, simulated):
    for _ in range(2):
        finished = lemmacheck(*SMALL, "--vary", "n=1e9", "--seeds", 1)
        assert (finished.status, len(read("s.csv"))) == (1, 1)
        assert "too-large" in finished.out
    assert len(simulated) == 2


def test_exponents_on_the_limit_engine(lemmacheck):
    finished = lemmacheck(
        *("sweep", "--at-d", "1e60", "--vary", "rho_R.exponent=-0.22,-0.08,0.1"),
        *("--method", "Cutout", "--jobs", 1, "--plot", "curves.svg"),
    )
    assert finished.status == 0
    rows = [
        (row["engine"], row["status"], row["accuracy_rare"]) for row in read("reports/sweep.csv")
    ]
    assert rows == [("limit", "ok", "0.5"), ("limit", "ok", "1"), ("limit", "invalid", "")]
    assert "<svg" in Path("curves.svg").read_text()


@pytest.mark.parametrize("change", [["--steps", 61], ["--scenario", "default"], ["--vary", "n=9"]])
def test_another_sweeps_file_is_left_alone(lemmacheck, undrawn, change):
    lemmacheck(*SMALL, "--vary", "eta=0.5", "--seeds", 1)
    before = Path("s.csv").read_bytes()
    finished = lemmacheck(*SMALL, "--vary", "eta=0.5", *change)
    assert (finished.status, Path("s.csv").read_bytes()) == (2, before)
    assert "holds a different sweep" in finished.err


@pytest.mark.parametrize("name", ["s.csv", "s.png"])
def test_a_users_file_is_left_alone(lemmacheck, name):
    Path(name).write_text("mine")
    finished = lemmacheck(*SMALL, "--vary", "eta=0.5")
    assert (finished.status, Path(name).read_text()) == (2, "mine")
    assert "is left as it is" in finished.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--vary", "n.exponent=0.4"], "Add --at-d"),
        (["--vary", "d=1e9", "--at-d", "1e60"], "both set d"),
        (["--vary", "n=9", "--vary", "n.exponent=0.4", "--at-d", "1e60"], "would override"),
        (["--vary", "n=9", "--method", "cutmx"], "Did you mean 'cutmix'"),
        (["--vary", "n=9", "--steps", "1e30"], "Use --engine limit"),
        (["--vary", "n=9", "--plot", "a.gif"], "no known kind of image"),
        (["--vary", "n=9", "--out", "a.png"], "name a .csv"),
        (["--vary", "n=9", "--scheduler", "", "--jobs", 2], "Choose one"),
    ],
)
def test_mistakes_write_nothing(lemmacheck, tmp_path, arguments, message):
    finished = lemmacheck("sweep", *arguments)
    assert (finished.status, list(tmp_path.iterdir())) == (2, [])
    assert message in finished.err


@pytest.fixture(params=["closed", "open"])
def silent_address(request):
    """A port of our own, from which no answer comes."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        if request.param == "open":
            held.listen()
        yield f"tcp://127.0.0.1:{held.getsockname()[1]}"


def test_without_dask(lemmacheck, monkeypatch, silent_address):
    monkeypatch.setitem(sys.modules, "distributed", None)
    finished = lemmacheck(*GRID, "--scheduler", silent_address)
    assert finished.status == 2
    assert '".[cluster]"' in finished.err


def test_a_scheduler_that_does_not_answer(lemmacheck, monkeypatch, silent_address, tmp_path):
    pytest.importorskip("distributed")
    monkeypatch.setattr(execution, "CONNECT_SECONDS", 0.3)
    finished = lemmacheck(*GRID, "--scheduler", silent_address)
    assert (finished.status, list(tmp_path.iterdir())) == (2, [])
    assert "no Dask scheduler answered" in finished.err


def test_an_address_without_a_port_is_never_tried(lemmacheck, monkeypatch):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr(distributed, "Client", lambda *_, **__: pytest.fail("it connected"))
    assert "tcp://HOST:PORT" in lemmacheck(*GRID, "--scheduler", "tcp://127.0.0.1").err


@pytest.mark.parametrize("axis", ["rho_C=0.5", "rho_C.exponent=0"])
def test_the_common_frequency_cannot_be_varied(lemmacheck, axis):
    finished = lemmacheck("sweep", "--vary", axis)
    assert (finished.status, "that the other tiers leave" in finished.err) == (2, True)
