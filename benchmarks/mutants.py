"""Alter the papers' checks and measuring code, and list the changes that nothing notices.

    python benchmarks/mutants.py [--count N] [--seed N] [--all]

Cosmic Ray lists the possible mutants. A sample is tried, each in a copy of the project, as CI would
try it: the claims that run its line are checked with their controls and held against the baseline,
and then its paper's tests are run. To save time only the cheapest of those claims are used.
"""

import argparse
import ast
import difflib
import json
import multiprocessing
import os
import random
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from queue import SimpleQueue
from xml.etree import ElementTree

from coverage import CoverageData
from joblib import Parallel, cpu_count, delayed

ROOT, BIN = Path(__file__).parents[1], Path(sys.executable).parent
MUTATED = ["checks/cutmix", "checks/forgetting", "theory/cutmix/lemmas", "theory/forgetting"]
TESTS = {
    "cutmix": [f"tests/cutmix/test_{name}.py" for name in ("lemmas", "checks", "limit")],
    "forgetting": ["tests/forgetting", "--ignore=tests/forgetting/test_checks.py"],
}
# These make no sense of floats, so they nearly always crash and would flatter the score.
SENSELESS = ("Bit", "Shift", "_Is", "Invert", "FloorDiv", "_Mod", "Decorator", "Exception")
# The cheapest claim is tried first, then the next three, and so on.
ROUNDS = (slice(0, 1), slice(1, 4), slice(4, 10))
# Each run of pytest is forked from a process that has imported these.
LIBRARIES = ["pytest", "scipy.stats", "numba", "matplotlib.figure", "hypothesis", "joblib", "z3"]
PROCESSES = multiprocessing.get_context("forkserver")


def run(folder, tool, *arguments):
    environment = os.environ | {"PYTHONPATH": str(folder)}
    command = [BIN / tool, *arguments]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


def passes(folder, *arguments):
    (process := PROCESSES.Process(target=pytest_in, args=(folder, arguments))).start()
    process.join()
    return process.exitcode == 0


def pytest_in(folder, arguments):
    import pytest

    os.chdir(folder)
    sys.path.insert(0, str(folder))
    for stream in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    os._exit(pytest.main(["--assert=plain", "-p", "no:unraisableexception", *arguments]))


def copy_of(project, scratch):
    folder, left_out = Path(tempfile.mkdtemp(dir=scratch)), shutil.ignore_patterns(".*", "out")
    return shutil.copytree(project, folder / "project", ignore=left_out)


@cache
def declarations(file):
    """The lines of its decorators. They say how hard to look, and compute nothing."""
    nodes = ast.walk(ast.parse(file.read_text()))
    decorators = (each for node in nodes for each in getattr(node, "decorator_list", ()))
    return {line for each in decorators for line in range(each.lineno, each.end_lineno + 1)}


@cache
def large_numbers(file):
    """Where they start. Cosmic Ray alters a number by 1, which to 1e9 is no change."""
    nodes, lines = ast.walk(ast.parse(file.read_text())), file.read_bytes().splitlines()
    return {
        (each.lineno, len(lines[each.lineno - 1][: each.col_offset].decode()))
        for each in nodes
        if isinstance(each, ast.Constant)
        and isinstance(each.value, int | float)
        and each.value >= 1e6
    }


def is_sensible(mutant, folder):
    file, start = folder / mutant["module_path"], tuple(mutant["start_pos"])
    is_idle = start[0] in declarations(file) or start in large_numbers(file)
    return not is_idle and not any(word in mutant["operator_name"] for word in SENSELESS)


def mutants_of(folder):
    settings = (
        f"module-path = {MUTATED}\ntimeout = 1\ntest-command = ''\ndistributor.name = 'local'"
    )
    (folder / "mutants.toml").write_text(f"[cosmic-ray]\n{settings}")
    run(folder, "cosmic-ray", "init", "mutants.toml", "mutants.sqlite").check_returncode()
    lines = run(folder, "cosmic-ray", "dump", "mutants.sqlite").stdout.splitlines()
    found = (json.loads(line)[0]["mutations"][0] for line in lines)
    sensible = (each for each in found if is_sensible(each, folder))
    return sorted(
        sensible, key=lambda each: (each["module_path"], each["operator_name"], each["occurrence"])
    )


def tests_of(mutant, folder, seconds):
    """Those that run its line or, if that is run only on import, any line of its file."""
    (covered := CoverageData(folder / ".coverage")).read()
    by_line = covered.contexts_by_lineno(str(folder / mutant["module_path"]))
    contexts = [*filter(None, by_line.get(mutant["start_pos"][0], []))]
    contexts = contexts or [each for line in by_line.values() for each in line if each]
    names = sorted({each.rpartition("|")[0] for each in contexts} & seconds.keys())
    return sorted(names, key=seconds.get)


@contextmanager
def mutated(folder, mutant):
    """Gives its diff."""
    path = mutant["module_path"]
    before = (folder / path).read_text()
    apply = "apply", path, mutant["operator_name"], str(mutant["occurrence"])
    run(folder, "cosmic-ray", *apply).check_returncode()
    change = difflib.unified_diff(
        before.splitlines(), (folder / path).read_text().splitlines(), n=0
    )
    yield "\n  ".join([f"{path}:{mutant['start_pos'][0]}", *[*change][3:]])
    (folder / path).write_text(before)


def noticed_by(folder, path, claims):
    results = folder / "out/results.json"
    options = ["--lemma-controls", "--lemma-timeout=90", "--lemma-out=out"]
    for some in filter(None, (claims[each] for each in ROUNDS)):
        results.unlink(missing_ok=True)
        if not passes(folder, *some, *options, "--lemma-baseline=reports/baseline.json"):
            return "a verdict or a control"
        changes = json.loads(results.read_text())["changes"]
        if changes["verdicts"]:
            return "a verdict or a control"
        if changes["readings"]:
            return "the baseline's readings"
    return (
        "nothing" if passes(folder, "-x", "-m=not slow", *TESTS[path.split("/")[1]]) else "a test"
    )


def attempt(mutant, claims, copies):
    """A copy keeps its store, so the simulations that a mutant leaves alone are run once."""
    folder, path = copies.get(), mutant["module_path"]
    with mutated(folder, mutant) as change:
        noticed = noticed_by(folder, path, claims)
    copies.put(folder)
    return noticed, change


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--all", action="store_true", help="list those that are noticed too")
    given = parser.parse_args()
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    PROCESSES.set_forkserver_preload(LIBRARIES)
    with tempfile.TemporaryDirectory() as scratch:
        project, copies = copy_of(ROOT, scratch), SimpleQueue()
        covering = [*(f"--cov={each}" for each in MUTATED), "--cov-context=test", "--cov-report="]
        options = ["-n=auto", "--dist=worksteal", "--lemma-profile=quick", "--junit-xml=times.xml"]
        run(project, "pytest", "checks", *options, "--lemma-out=out", *covering)
        seconds, possible = times_in(project / "times.xml"), mutants_of(project)
        for _ in range(cpu_count()):
            copies.put(copy_of(project, scratch))
        require_silence(copies, seconds)
        sample = random.Random(given.seed).sample(possible, min(given.count, len(possible)))
        tasks = (delayed(attempt)(m, tests_of(m, project, seconds), copies) for m in sample)
        counts = Counter()
        for noticed, change in Parallel(-1, "threading", return_as="generator")(tasks):
            counts[noticed] += 1
            if noticed == "nothing" or given.all:
                print(f"No. {counts.total()}, noticed by {noticed}: {change}", flush=True)
    print(f"\nOf {len(sample)} mutants, drawn from {len(possible)}, noticed by")
    print("\n".join(f"  {noticed}: {count}" for noticed, count in sorted(counts.items())))


def require_silence(copies, seconds):
    """If the project fails as it stands, every mutant would seem to be noticed."""
    folder = copies.get()
    for path in MUTATED[:2]:
        claims = [each for each in seconds if each.startswith(path) and "::test_lemma_" in each]
        if (noticed := noticed_by(folder, path, sorted(claims, key=seconds.get)[:4])) != "nothing":
            sys.exit(f"{path} is noticed by {noticed} with no mutant. Run `make baseline`.")
    copies.put(folder)


def times_in(report):
    """The seconds of each test, by its node id."""
    return {
        f"{case.get('classname').replace('.', '/')}.py::{case.get('name')}": float(case.get("time"))
        for case in ElementTree.parse(report).iter("testcase")
    }


if __name__ == "__main__":
    main()
