"""Hypothesis's internals, as theory/search/inputs.py relies on them."""

import sys
from importlib.util import module_from_spec, spec_from_file_location

import hypothesis
from hypothesis import given
from hypothesis import strategies as st

from theory.search.inputs import configured, intercepted


def draws(*, examples=60, seed=0):
    seen = []

    @given(st.integers(), st.floats(allow_nan=False))
    def collect(n, x):
        seen.append((n, x))

    with configured(collect, examples=examples, seed=seed):
        collect()
    return seen


def test_the_settings_and_the_seed_take_effect():
    assert len(draws(examples=7)) == 7
    assert draws(seed=1) == draws(seed=1) != draws(seed=2)


def test_the_ambient_profile_has_no_effect():
    before, ambient = draws(), hypothesis.settings.get_current_profile_name()
    hypothesis.settings.load_profile("ci")
    try:
        assert draws() == before
    finally:
        hypothesis.settings.load_profile(ambient)


def test_literals_of_imported_modules_have_no_effect(tmp_path_factory, monkeypatch):
    before = draws(examples=150)
    file = tmp_path_factory.mktemp("library") / "literals.py"
    file.write_text(f"NUMBERS = {[*range(987_000, 987_500)]}")
    module = module_from_spec(spec_from_file_location("literals", file))
    monkeypatch.setitem(sys.modules, "literals", module)
    assert draws(examples=150) == before


def test_the_body_is_intercepted_and_put_back():
    calls = []

    @given(n=st.just(3))
    def check(n):
        calls.append(n)

    with intercepted(check, lambda body, drawn: body(n=-drawn["n"])):
        check()
    check()
    assert calls == [-3, 3]
