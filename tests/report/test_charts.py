import math
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from theory.harness.results import Ladder, Plot, Series
from theory.report.charts import HEIGHT, WIDTH, ladder_chart, plot_chart
from theory.report.scales import Scale


def chart_of(x, y, **axes):
    series = Series(label="curve", x=x, y=y)
    return plot_chart(Plot(title="", x_label="", y_label="", series=[series], **axes))


def corners(path):
    return [tuple(map(float, pair)) for pair in re.findall(r"[ML]([^ ]+) ([^MLm]+)", path)]


@pytest.mark.parametrize(
    ("values", "log", "labels"),
    [
        ([0, 1], False, "0 0.2 0.4 0.6 0.8 1"),
        ([-2e7, 3e7], False, "−2·10^7 −10^7 0 10^7 2·10^7 3·10^7"),
        ([1e20, 1e200], True, "10^50 10^100 10^150 10^200"),
        ([0.1, 1000], True, "0.1 1 10 100 1000"),
        ([0.15, 4], True, "0.2 0.5 1 2"),
    ],
)
def test_ticks_are_round(values, log, labels):
    ticks = Scale.around(values, 0, 100, log=log, margin=0.01).ticks()
    assert " ".join(f"{t.label}^{t.exponent}".rstrip("^") for t in ticks) == labels


@given(st.lists(st.tuples(st.floats(), st.floats()), max_size=5), st.booleans(), st.booleans())
def test_any_floats_stay_inside_the_frame(points, log_x, log_y):
    chart = chart_of([x for x, _ in points], [y for _, y in points], log_x=log_x, log_y=log_y)
    assert all(0 <= x <= WIDTH and 0 <= y <= HEIGHT for x, y in corners(chart.curves[0].line))
    assert all(0 <= tick.at <= HEIGHT for tick in chart.y.ticks())
    assert all(0 <= tick.at <= WIDTH for tick in chart.x.ticks())


def test_a_long_curve_is_thinned_and_keeps_its_spike():
    y = [0.0] * 20_000
    y[12_345] = 1
    chart = chart_of(list(range(len(y))), y)
    kept = corners(chart.curves[0].line)
    assert len(kept) < 2 * WIDTH
    assert min(y for _, y in kept) == chart.y(1)


def test_no_two_curves_differ_by_colour_alone():
    styles = ["line", "line", "dashed", "dashed", "steps", "points"]
    series = [Series(label="", x=[0, 1], y=[0, 1], style=style) for style in styles]
    curves = plot_chart(Plot(title="", x_label="", y_label="", series=series)).curves
    assert len({curve.markers for curve in curves}) == len(styles)


def test_a_ladder_shows_its_bound_its_onset_and_ratios_that_have_no_place():
    sizes, ratios = [1e20, 1e40, 1e120, 1e200], [math.inf, 1e-3, 1e-300, 0]
    chart = ladder_chart(
        [Ladder(what="", family="", sizes=sizes, ratios=ratios, outcome="holds", onset=1e40)]
    )
    (curve,) = chart.curves
    assert [y for _, y in corners(curve.pinned)] == [chart.y.end, chart.y.start]
    (onset, below_bound), _ = corners(curve.markers)
    assert chart.onset == onset
    assert [tick.label for tick in chart.y_ticks[:2]] == ["0", "∞"]
    assert chart.y.end < chart.bound < below_bound
