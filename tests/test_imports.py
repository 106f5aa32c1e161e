"""Who may import whom."""

import ast
from importlib.util import resolve_name
from pathlib import Path

import pytest

import theory

ROOT = Path(__file__).parent.parent
PAPERS = ("theory.cutmix", "theory.forgetting")
HEAVY = {"numpy", "scipy", "cvxpy", "pydantic", "z3", "lark", "hypothesis", "matplotlib", "torch"}


def imports(folder):
    """Each file with each dotted name that it imports, inside functions too."""
    files = sorted((ROOT / folder).rglob("*.py"))
    assert files
    for file in files:
        place = file.relative_to(ROOT)
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                yield from ((str(place), alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                package = ".".join(place.parent.parts)
                module = resolve_name("." * node.level + (node.module or ""), package)
                yield from ((str(place), f"{module}.{alias.name}") for alias in node.names)


def within(name, *packages):
    return any(f"{name}.".startswith(f"{package}.") for package in packages)


@pytest.mark.parametrize(
    ("folder", "forbidden"),
    [
        ("theory", ["checks", "tests", "benchmarks"]),
        ("theory/orders", [*PAPERS, "theory.experiments", "theory.harness", "theory.cli"]),
        ("theory/harness", [*PAPERS, "theory.experiments", "theory.cli"]),
        ("theory/sweeps", [*PAPERS, "theory.experiments", "theory.cli"]),
        ("theory/report", [*PAPERS, "theory.experiments", "theory.cli"]),
        ("theory/cutmix", ["theory.forgetting", "theory.experiments", "theory.cli"]),
        ("checks/cutmix", ["theory.forgetting", "theory.experiments", "checks.forgetting"]),
    ],
)
def test_layers(folder, forbidden):
    assert [each for each in imports(folder) if within(each[1], *forbidden)] == []


@pytest.mark.parametrize("folder", ["theory/cutmix", "theory/forgetting"])
def test_a_paper_computes_and_never_judges(folder):
    judging = ("theory.claim", "theory.Evidence", "theory.harness", "pytest")
    assert [each for each in imports(folder) if within(each[1], *judging)] == []


@pytest.mark.parametrize("folder", ["theory/forgetting", "checks/forgetting"])
def test_the_second_paper_uses_the_public_api_alone(folder):
    public = [f"theory.{name}" for name in (*theory.__all__, "strategies", "forgetting")]
    ours = [each for each in imports(folder) if each[1].startswith(("theory.", "checks."))]
    assert [each for each in ours if not within(each[1], *public, "checks.forgetting")] == []


def test_every_public_name_loads():
    assert [getattr(theory, name).__name__ for name in theory.__all__] == theory.__all__


def loaded_by(python, code):
    finished = python("-c", f"import sys\ntry:\n    {code}\nfinally:\n    print(*sys.modules)")
    assert finished.status == 0, finished.err
    return set(finished.out.splitlines()[-1].split())


def test_the_plugin_and_the_help_import_nothing_heavy(python):
    code = "import theory.plugin, theory.cli; theory.cli.main(['--help'])"
    assert loaded_by(python, code) & HEAVY == set()


def test_the_main_job_never_imports_torch(python):
    code = (
        "import theory.cli, theory.report, theory.harness.runner, theory.harness.pytest_reporter;"
        "theory.cli.main(['list'])"
    )
    assert loaded_by(python, code) & {"torch", "sklearn"} == set()
