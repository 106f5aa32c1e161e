import gc
import json
import os
import subprocess
import sys
import tempfile
import textwrap
from dataclasses import dataclass, replace
from pathlib import Path
from subprocess import PIPE

import pytest
from hypothesis import settings

from _lemmacheck import collect_seldom
from theory.cli import main
from theory.report import sheet
from theory.store.work import Store

settings.register_profile("tests", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("tests")


def pytest_collection_finish():
    collect_seldom()
    gc.freeze()  # Or every session that a test starts in this process would search it all.


def pytest_sessionfinish():
    gc.freeze()  # Or it is all searched several times on the way out.


@pytest.fixture(scope="session")
def stores(tmp_path_factory):
    return tmp_path_factory.mktemp("stores")


@pytest.fixture(autouse=True)
def store(stores, monkeypatch):
    """A folder of the test's own, in place of the user's cache."""
    folder = tempfile.mkdtemp(dir=stores)
    monkeypatch.setenv("LEMMACHECK_STORE", folder)
    return Path(folder)


@dataclass
class Finished:
    status: int
    out: str
    err: str


@pytest.fixture
def lemmacheck(capfd, tmp_path, monkeypatch):
    """Run the command line in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sheet, "unusual", lambda _: "")  # Or each page has a font cut for it.
    # Pictures are drawn in full, but small, and once in place of twice.
    monkeypatch.setattr("theory.report.figures._DPI", 20)
    monkeypatch.setattr("matplotlib.figure.Figure.get_layout_engine", lambda _: None)

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Finished(stop.value.code or 0, *capfd.readouterr())

    return run


@pytest.fixture
def fresh_python(tmp_path):
    """Run a new interpreter, in the test's folder."""

    def run(*arguments):
        command = [sys.executable, *map(str, arguments)]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300)
        return Finished(done.returncode, done.stdout, done.stderr)

    return run


@pytest.fixture(scope="session")
def warm(tmp_path_factory):
    """Run a module in a fork of warm.py."""
    command = [sys.executable, Path(__file__).with_name("warm.py")]
    own = tmp_path_factory.mktemp("warm")
    streams = own / "out", own / "err"
    with subprocess.Popen(command, cwd=own, stdin=PIPE, stdout=PIPE, text=True) as server:

        def run(folder, module, *arguments):
            request = {"module": module, "arguments": arguments, "folder": folder}
            request |= {"variables": dict(os.environ), "streams": streams}
            print(json.dumps(request, default=str), file=server.stdin, flush=True)
            return Finished(int(server.stdout.readline()), *(e.read_text("utf-8") for e in streams))

        yield run


@pytest.fixture
def python(fresh_python, request, tmp_path):
    """Run Python in a process of its own. That of `-m` starts with the imports done."""

    def run(*arguments):
        if arguments[0] != "-m" or not hasattr(os, "fork"):
            return fresh_python(*arguments)
        return request.getfixturevalue("warm")(tmp_path, *map(str, arguments[1:]))

    return run


@pytest.fixture
def no_bytecode(monkeypatch):
    """For a file that is rewritten within a second, which Python may take to be unchanged."""
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")


_IMPORTS = """\
import os, signal, time
from hypothesis import given, strategies as st
from theory import Erratum, Inconclusive, claim, step_claims
"""


@pytest.fixture
def write_checks(tmp_path):
    """Write a file of claims, as a user would. The usual imports are put before it."""

    def write(source, name="demo/test_demo.py"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(_IMPORTS + textwrap.dedent(source), encoding="utf-8")
        return path

    return write


@pytest.fixture
def reported(tmp_path):
    """The claims of a results file by id, read as strict JSON."""

    def read(folder="reports"):
        text = Path(tmp_path, folder, "results.json").read_text(encoding="utf-8")
        document = json.loads(text, parse_constant=pytest.fail)
        return {claim["id"]: claim for claim in document["claims"]}

    return read


@pytest.fixture(scope="session")
def shared_work():
    """As the claims of one run do, those of the tests find a polytope's corners only once."""
    return Store()


@pytest.fixture
def judge(shared_work):
    """Declare a check as the claim `p.lemma-1`, and give it to the runner."""
    from theory import claim
    from theory.claims.attempt import Attempt
    from theory.claims.catalog import build_catalog
    from theory.claims.declaration import declared_by
    from theory.claims.run import Run
    from theory.claims.runner import run_attempt
    from theory.results.scenario import Scenario
    from theory.search.profiles import PROFILES

    def run(check, *, section=None, beside=(), profile="default", seed=0, timeout=60, **declared):
        scenario = Scenario(name="test", sections={"p": section or {}})
        subject = declared_by(claim("p.lemma-1", statement="A statement.", **declared)(check))
        catalog = build_catalog([subject, *beside], {}, scenario)
        effort = replace(PROFILES[profile], timeout=timeout)
        within = Run(scenario, effort, seed, catalog=catalog, controls=True, store=shared_work)
        return run_attempt(Attempt(subject, within))

    return run
