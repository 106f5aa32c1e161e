"""What is loaded when. pyproject.toml says who may import whom."""

import theory

HEAVY = {"numpy", "scipy", "cvxpy", "pydantic", "z3", "lark", "hypothesis", "matplotlib", "torch"}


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
        "import theory.cli, theory.claims.runner, theory.plugin.reporter;theory.cli.main(['list'])"
    )
    assert loaded_by(python, code) & {"torch", "sklearn"} == set()


def test_a_plain_claim_loads_no_solver_or_plotter(python, write_checks):
    write_checks("claim('p.a', statement='$1 < 2$')(lambda evidence: evidence.at_most(1, 2))")
    loaded = loaded_by(python, "import theory.cli; theory.cli.main(['verify', 'demo'])")
    unused = {"z3", "sympy", "cvxpy", "numba", "matplotlib", "scipy.optimize", "lark", "chardet"}
    assert loaded & unused == set()
