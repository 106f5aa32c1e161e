"""Checks run the same wherever they lie, and whatever they start."""

import os

import pytest


@pytest.mark.slow
def test_a_check_sends_its_own_function_to_a_pool(python, write_checks, reported):
    write_checks("""
        from concurrent.futures import ProcessPoolExecutor
        from multiprocessing import get_context
        from joblib import Parallel, delayed

        def negated(x):
            return -x

        @claim("p.lemma-1", statement="Both pools negate 3.")
        def test_pools(evidence):
            with ProcessPoolExecutor(1, get_context("spawn")) as pool:
                evidence.at_most(pool.submit(negated, 3).result(), -3)
            evidence.at_most(Parallel(2)([delayed(negated)(3)]), -3)
    """)
    python("-m", "theory", "verify", "demo", "--workers=0")
    assert reported()["p.lemma-1"]["verdict"] == "holds"


def test_max_examples_counts_even_where_it_is_hypothesis_own_default(
    python, write_checks, reported
):
    write_checks("""
        from hypothesis import settings

        for name, given_here in {"100": {"max_examples": 100}, "2000": {"deadline": None}}.items():
            @claim(f"p.lemma-{name}", statement="x is at most 2.")
            @settings(**given_here)
            @given(x=st.floats(0, 1))
            def test_it(evidence, x):
                evidence.at_most(x, 2.0)
    """)
    python("-m", "theory", "verify", "demo", "--workers=0")
    assert [each["effort"]["examples"] for each in reported().values()] == [100, 2000]


def test_a_paper_in_a_subfolder_leaves_its_parent_alone(lemmacheck, write_checks, reported):
    inner = write_checks('test_steps = step_claims("inner.steps")', "demo/inner/test_inner.py")
    inner.with_name("scenario.toml").write_text('inner.steps = {s = "d >> 1"}')
    outer = write_checks("""
        @claim("outer.lemma-1", statement="0 is at most 1.")
        def test_it(evidence):
            evidence.at_most(0, 1)
    """)
    assert lemmacheck("verify", outer, "--workers=0").status == 0
    assert [*reported()] == ["outer.lemma-1"]


CALLER = """
import kernel
from theory.simulate.compiling import compiler

@compiler(kernel.__file__)
def outer():
    return inner()
"""
KERNEL = """
from theory.simulate.compiling import compiler

@compiler(__file__)
def inner():
    return {}
"""


@pytest.fixture
def compiled(python, tmp_path):
    (tmp_path / "caller.py").write_text("from kernel import inner" + CALLER)

    def run(value):
        (tmp_path / "kernel.py").write_text(KERNEL.format(value))
        return python("-c", "import caller; print(caller.outer())").out.strip()

    return run


def test_machine_code_follows_an_edit_to_a_kernel(compiled):
    assert [compiled(1), compiled(20)] == ["1", "20"]


def test_with_no_folder_to_write_in_a_kernel_is_compiled_in_memory(compiled, tmp_path, monkeypatch):
    (tmp_path / "__pycache__").touch()  # A file in a folder's place stops even root.
    for name in ("HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"):
        monkeypatch.setenv(name, os.devnull)
    assert compiled(1) == "1"


def test_with_no_home_nothing_is_kept(lemmacheck, monkeypatch):
    monkeypatch.delenv("LEMMACHECK_STORE")
    for name in ("HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, os.devnull)
    assert lemmacheck("verify", "--only", "cutmix.lemma-35*", "--workers=0").status == 0
