"""Alter the papers' checks and measuring code, and list the changes that nothing notices.

    python benchmarks/mutants.py [--count N] [--seed N]

Cosmic Ray lists the possible mutants. A sample is tried, each in a copy of the project, on the
cheapest of the claims that run its line, with their controls, and then on its paper's tests.
"""

import argparse
import ast
import difflib
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from functools import cache
from pathlib import Path
from xml.etree import ElementTree

from coverage import CoverageData
from joblib import Parallel, delayed

ROOT, BIN = Path(__file__).parents[1], Path(sys.executable).parent
MUTATED = ["checks/cutmix", "checks/forgetting", "theory/cutmix/lemmas", "theory/forgetting"]
TESTS = {
    "cutmix": ["tests/cutmix/test_lemmas.py", "tests/cutmix/test_limit.py"],
    "forgetting": ["tests/forgetting", "--ignore=tests/forgetting/test_checks.py"],
}
# These make no sense of floats, so they nearly always crash and would flatter the score.
SENSELESS = ("Bit", "Shift", "_Is", "Invert", "FloorDiv", "_Mod", "Decorator", "Exception")
MOST_CLAIMS = 4
OPTIONS = [
    "--lemma-profile=quick",
    "--lemma-controls",
    "--lemma-timeout=90",
    "--lemma-out=out",
    "--lemma-fresh",
]


def run(folder, tool, *arguments):
    environment = os.environ | {"PYTHONPATH": str(folder)}
    command = [BIN / tool, *arguments]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


def copy_of(project, scratch):
    folder, left_out = Path(tempfile.mkdtemp(dir=scratch)), shutil.ignore_patterns(".*", "out")
    return shutil.copytree(project, folder / "project", ignore=left_out)


def verify(folder, *arguments):
    run(folder, "pytest", *arguments, *OPTIONS)
    results = folder / "out/results.json"
    return json.loads(results.read_text())["claims"] if results.exists() else []


@cache
def declarations(file):
    """The lines of its decorators. They say how hard to look, and compute nothing."""
    nodes = ast.walk(ast.parse(file.read_text()))
    decorators = (each for node in nodes for each in getattr(node, "decorator_list", ()))
    return {line for each in decorators for line in range(each.lineno, each.end_lineno + 1)}


def is_sensible(mutant, folder):
    is_declared = mutant["start_pos"][0] in declarations(folder / mutant["module_path"])
    return not is_declared and not any(word in mutant["operator_name"] for word in SENSELESS)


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
    return sorted(names, key=seconds.get)[:MOST_CLAIMS]


def attempt(mutant, project, tests, before):
    """What notices the mutant, and its diff."""
    folder, path = copy_of(project, project.parent), mutant["module_path"]
    run(folder, "cosmic-ray", "apply", path, mutant["operator_name"], str(mutant["occurrence"]))
    texts = ((each / path).read_text().splitlines() for each in (project, folder))
    change = "\n".join(f"  {line}" for line in [*difflib.unified_diff(*texts, n=0)][3:])
    after = verify(folder, *tests or [path])

    def differs(*fields):
        return any(each[name] != before[each["id"]][name] for each in after for name in fields)

    if (tests and not after) or differs("verdict", "control"):
        noticed = "a verdict or a control"
    elif (
        path.startswith("theory")
        and run(folder, "pytest", "-x", *TESTS[path.split("/")[1]]).returncode
    ):
        noticed = "a test"
    elif differs("tightest", "counterexample", "ladders", "rates", "measurements", "plots"):
        noticed = "nothing, though a number in the results moves"
    else:
        noticed = "nothing"
    shutil.rmtree(folder.parent)
    return noticed, f"{path}:{mutant['start_pos'][0]}\n{change}"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        project = copy_of(ROOT, scratch)
        covering = ["--cov=checks", "--cov=theory", "--cov-context=test", "--cov-report="]
        claims = verify(project, "checks", "-n=auto", "--junit-xml=out/times.xml", *covering)
        before, seconds = {each["id"]: each for each in claims}, times_in(project / "out/times.xml")
        possible = mutants_of(project)
        sample = random.Random(given.seed).sample(possible, min(given.count, len(possible)))
        tasks = (
            delayed(attempt)(m, project, tests_of(m, project, seconds), before) for m in sample
        )
        counts = Counter()
        for noticed, change in Parallel(-1, "threading", return_as="generator")(tasks):
            counts[noticed] += 1
            if noticed.startswith("nothing"):
                print(f"Noticed by {noticed}: {change}", flush=True)
    print(f"\nOf {len(sample)} mutants, drawn from {len(possible)}, noticed by")
    print("\n".join(f"  {noticed}: {count}" for noticed, count in sorted(counts.items())))


def times_in(report):
    """The seconds of each test, by its node id."""
    return {
        f"{case.get('classname').replace('.', '/')}.py::{case.get('name')}": float(case.get("time"))
        for case in ElementTree.parse(report).iter("testcase")
    }


if __name__ == "__main__":
    main()
