"""A theorist may well have a `theory` of their own."""

import subprocess
import sys
from pathlib import Path

import pytest

CLAIM = "from theory import claim\n@claim('p.a', statement='')\ndef test(evidence): pass"


@pytest.fixture(params=["theory.py", "theory/__init__.py", "theory/own.py"])
def own(request, tmp_path):
    """The name of the user's module."""
    (file := tmp_path / request.param).parent.mkdir(exist_ok=True)
    file.write_text("ANSWER = 42")
    return "theory.own" if file.stem == "own" else "theory"


@pytest.mark.parametrize("workers", ["-n0", "-n1"])
def test_their_own_tests_pass(fresh_python, tmp_path, own, workers):
    (tmp_path / "test_own.py").write_text(f"from {own} import ANSWER\ndef test(): assert ANSWER")
    finished = fresh_python("-m", "pytest", "-q", workers)
    assert (finished.status, finished.err, "1 passed" in finished.out) == (0, "", True)


@pytest.mark.parametrize("own", ["theory.py", "theory/__init__.py"], indirect=True)
@pytest.mark.parametrize("options", [(), ("--lemma-seed=1",)])
def test_one_message_names_the_cause(fresh_python, tmp_path, own, options):
    (tmp_path / "test_claim.py").write_text(CLAIM)
    finished = fresh_python("-m", "pytest", "-q", "-rN", *options)
    said = finished.out + finished.err
    assert (finished.status, said.count("has the name of Lemmacheck's package")) == (2, 1)
    assert "Traceback" not in said


@pytest.mark.parametrize("workers", [0, 1])
@pytest.mark.slow
def test_the_command_is_not_hidden(write_checks, reported, tmp_path, own, workers):
    write_checks("@claim('p.a', statement='')\ndef test(evidence): evidence.at_most(0, 1)")
    command = [Path(sys.executable).with_name("lemmacheck"), "verify", "demo", "--workers"]
    assert subprocess.run([*command, str(workers)], cwd=tmp_path).returncode == 0
    assert reported()["p.a"]["verdict"] == "holds"


@pytest.mark.parametrize("own", ["theory.py", "theory/__init__.py"], indirect=True)
def test_a_check_that_imports_their_own_is_told_why_it_cannot(tmp_path, own):
    (tmp_path / "test_claim.py").write_text(f"{CLAIM}\nfrom theory import ANSWER")
    command = [Path(sys.executable).with_name("lemmacheck"), "verify", "."]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("has the name of Lemmacheck's")) == (2, 1)
