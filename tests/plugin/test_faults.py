"""Runs that go wrong, in processes of their own."""

import json
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from theory.report import page as report
from theory.report import publishing
from theory.results.records import Results
from theory.results.scenario import Scenario
from theory.store.work import Store

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX signals")

VERIFY = ("-m", "theory", "verify", "demo")


def checks(**bodies):
    return "".join(
        f"@claim('demo.{name}', statement='')\ndef test_{name}(evidence):\n    {body}\n"
        for name, body in bodies.items()
    )


@pytest.mark.slow
def test_a_lost_worker_costs_one_claim(python, write_checks, reported):
    write_checks(
        checks(
            killed="os.kill(os.getpid(), signal.SIGKILL)",
            slow="time.sleep(200)",
            # Like compiled code, this never lets Python see the alarm.
            stuck="signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGALRM]); time.sleep(200)",
            true="evidence.at_most(0, 1)",
        )
    )
    finished = python(*VERIFY, "--workers", 1, "--timeout", 3)
    found = {name: (c["verdict"], c["reason"][:15]) for name, c in reported().items()}
    assert (finished.status, found) == (
        1,
        {
            "demo.killed": ("error", "its worker died"),
            "demo.slow": ("error", "timed out after"),
            "demo.stuck": ("error", "its worker died"),
            "demo.true": ("holds", ""),
        },
    )


@pytest.mark.parametrize(("workers", "target"), [(0, "os.getpid()"), (1, "os.getppid()")])
def test_an_interrupted_run_writes_nothing(python, write_checks, tmp_path, workers, target):
    write_checks(
        checks(
            first="evidence.at_most(0, 1)",
            second=f"os.kill({target}, signal.SIGINT); time.sleep(1)",
        )
    )
    finished = python(*VERIFY, "--workers", workers)
    assert (finished.status, "cut short" in finished.out) == (130, True)
    assert not (tmp_path / "reports").exists()


def test_two_runs_at_once_leave_the_page_and_results_of_one(tmp_path, monkeypatch):
    def run(seed):
        facts = {"versions": {}, "papers": {}, "claims": [], "partial": False, "profile": "quick"}
        return Results(scenario=Scenario(name="", sections={}), seed=seed, **facts)

    halfway, overtaken, write = threading.Event(), threading.Event(), Path.replace

    def dawdle(path, target):
        write(path, target)
        if not halfway.is_set():
            halfway.set()
            overtaken.wait(0.5)

    monkeypatch.setattr(report, "render", lambda results, *_, **__: str(results.seed))
    monkeypatch.setattr(Path, "replace", dawdle)
    with ThreadPoolExecutor() as pool:
        first = pool.submit(publishing.publish, run(1), tmp_path, Store())
        assert halfway.wait(30)
        publishing.publish(run(2), tmp_path, Store())
        overtaken.set()
        first.result()
    seed = json.loads((tmp_path / "results.json").read_text())["seed"]
    assert (tmp_path / "index.html").read_text().split()[0] == str(seed)
