import json
import sys
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from theory import Family
from theory._seeds import derive_seed
from theory.claims.case import Case
from theory.search.cases import Unreadable, decode, encode, plain

scalars = st.none() | st.booleans() | st.integers() | st.floats() | st.fractions()
values = st.recursive(
    scalars | st.sampled_from(["$", "é"]),
    lambda each: st.lists(each) | st.tuples(each, each) | st.dictionaries(st.integers(), each),
    max_leaves=5,
)


def stored(value):
    return json.loads(json.dumps(encode(value), allow_nan=False))


@given(values)
def test_inputs_come_back_from_strict_json(value):
    assert repr(decode(stored(value))) == repr(value)


def test_arrays_and_records_come_back():
    array = np.array([[1.5, np.inf]], dtype=np.float32)
    np.testing.assert_array_equal(decode(stored(array)), array, strict=True)
    assert decode(stored(Family({"n": "d"}))) == Family({"n": "d"})


@pytest.mark.parametrize("kind", ["this:s", "pathlib:Path", "builtins:print"])
def test_a_file_can_name_only_a_record_that_is_already_imported(kind):
    with pytest.raises(Unreadable):
        decode({"$": "record", "type": kind, "value": {}})
    assert "this" not in sys.modules


def test_measurements_are_strict_json():
    measured = {1: np.array([np.nan, 2]), "half": Fraction(1, 2), "yes": np.True_}
    assert plain(measured) == {"1": ["nan", 2.0], "half": "1/2", "yes": True}


@given(values | st.builds(np.float32, st.floats(width=32)) | st.builds(np.eye, st.integers(0, 2)))
def test_a_case_keeps_the_seed_by_which_stored_counterexamples_replay(value):
    case = Case.of({"x": value}, np.int64(3), "p.lemma-1", 2)
    assert case.seed == derive_seed(3, "p.lemma-1", {"x": stored(value)}, 2)
