import pytest

from theory import InputError
from theory.studies.sweep.grid import Axis, cells, parse_axes


def parse(*texts):
    return parse_axes(texts, ["x", "n", "sigma_d"], whole=["n"])


@pytest.mark.parametrize(
    ("text", "values", "log"),
    [
        ("x=0.5, 1/4,1e-1", (0.1, 0.25, 0.5), False),
        ("x=1,10,100", (1, 10, 100), True),
        ("x=0,100", (0, 100), False),
        ("x = 0.3", (0.3,), False),
        ("x=0.1:0.4:4", (0.1, 0.2, 0.3, 0.4), False),
        ("x=0.2:−0.1:4", (-0.1, 0, 0.1, 0.2), False),
        ("x=1e-3:1:4:LOG", (0.001, 0.01, 0.1, 1), True),
        ("n=1:4:7:log", (1, 2, 3, 4), True),
    ],
)
def test_values(text, values, log):
    assert parse(text) == [Axis(text[0], values, log)]


def test_a_finer_range_has_the_values_of_a_coarser_one():
    for scale in ("", ":log"):
        ((coarse,), (fine,)) = parse(f"x=0.013:0.7:8{scale}"), parse(f"x=0.013:0.7:15{scale}")
        assert fine.values[::2] == coarse.values


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        (["x"], "NAME=VALUES"),
        (["sigma_D=1"], "Did you mean 'sigma_d'"),
        (["x="], "no number"),
        (["x=nan"], "no number"),
        (["x=1e999"], "not a finite number"),
        (["x=0,1,0,2"], "decimals take a point"),
        (["x=0,1:0,2:3"], "has a comma"),
        (["n=1.5"], "whole numbers"),
        (["x=0:1"], "no range"),
        (["x=0:1:0.1"], "counts the values"),
        (["x=0:1:3:log"], "above 0"),
        (["x=1", "x=2"], "twice"),
        (["x=1", "n=2", "sigma_d=3"], "one thing or two"),
    ],
)
def test_mistakes(texts, message):
    with pytest.raises(InputError, match=message):
        parse(*texts)


def test_too_many_cells_are_refused():
    with pytest.raises(InputError, match="2000000000 cells"):
        cells(parse("x=1,2"), ["erm"], 10**9)
