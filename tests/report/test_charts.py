import math
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from theory.report.charts import RATE_WIDTH, rate_scale
from theory.report.drawing import blank_axes, ladder_chart, picture, plot_chart
from theory.results.plots import Plot, Series
from theory.results.records import Ladder, Rate


def chart_of(x, y, **axes):
    series = Series(label="curve", x=x, y=y)
    return plot_chart(Plot(title="", x_label="", y_label="", series=[series], **axes), blank_axes())


def y_labels(chart):
    return [label.get_text() for label in chart.axes.get_yticklabels()]


def drawn(chart, kind):
    return next(line for line in chart.axes.lines if line.get_gid().split()[-1] == kind)


@pytest.mark.parametrize(
    ("values", "log", "labels"),
    [
        ([0, 1], False, "0 0.5 1"),
        ([-2e7, 3e7], False, "−2·10⁷ −10⁷ 0 10⁷ 2·10⁷ 3·10⁷"),
        ([1e20, 1e200], True, "10⁵⁰ 10¹⁰⁰ 10¹⁵⁰ 10²⁰⁰"),
        ([0.1, 1000], True, "0.1 1 10 100 1000"),
        ([0.15, 3], True, "0.2 0.5 1 2"),
    ],
)
def test_ticks_are_round(values, log, labels):
    assert y_labels(chart_of([0, 1], values, log_y=log)) == labels.split()


@given(st.lists(st.tuples(st.floats(), st.floats()), max_size=5), st.booleans(), st.booleans())
def test_any_floats_stay_inside_the_frame(points, log_x, log_y):
    chart = chart_of([x for x, _ in points], [y for _, y in points], log_x=log_x, log_y=log_y)
    (left, right), (bottom, top) = chart.axes.get_xlim(), chart.axes.get_ylim()
    assert all(
        left <= x <= right and bottom <= y <= top for x, y in drawn(chart, "line").get_xydata()
    )
    ElementTree.fromstring(f"<svg>{picture(chart.plot).svg('a')}</svg>")


def test_the_style_sheet_decides_the_look_and_ids_do_not_collide():
    one, other = (picture(chart_of([0, 1], [0, 1]).plot).svg(name) for name in "ab")
    assert ('class="curve c0 line"' in one, "style=" in one) == (True, False)
    ids = re.findall(r' id="([^"]*)"', one + other)
    assert len(set(ids)) == len(ids) > 0


def test_a_chart_keeps_nothing_of_the_one_before():
    plot = chart_of([0, 1], [0, 1]).plot
    first = picture(plot)
    sizes, spread = [1e20, 1e40, 1e200], {"low": [0.1] * 3, "high": [9] * 3}
    picture(
        [
            Ladder(
                what="",
                family="",
                sizes=sizes,
                ratios=[2, 1, 0],
                outcome="holds",
                onset=1e40,
                **spread,
            )
        ]
    )
    assert picture(plot) == first


def test_a_long_curve_is_thinned():
    x = np.linspace(0, 10, 200_000)
    assert len(picture(chart_of(x, np.sin(x)).plot).svg("a")) < 30_000


def test_no_two_curves_differ_by_colour_alone():
    styles = ["line", "line", "dashed", "dashed", "steps", "points"]
    series = [Series(label="", x=[0, 1], y=[0, 1], style=style) for style in styles]
    chart = plot_chart(Plot(title="", x_label="", y_label="", series=series), blank_axes())
    assert len({line.get_marker() for line in chart.axes.lines}) == len(styles)


def test_a_ladder_shows_its_bound_its_onset_and_ratios_that_have_no_place():
    sizes, ratios = [1e20, 1e40, 1e120, 1e200], [math.inf, 1e-3, 1e-300, 0]
    chart = ladder_chart(
        [Ladder(what="", family="", sizes=sizes, ratios=ratios, outcome="holds", onset=1e40)],
        blank_axes(),
    )
    bottom, top = chart.axes.get_ylim()
    assert drawn(chart, "pinned").get_xydata().tolist() == [[20, top], [200, bottom]]
    assert (drawn(chart, "onset").get_xdata()[0], drawn(chart, "bound").get_ydata()[0]) == (40, 0)
    assert y_labels(chart)[-2:] == ["0", "∞"]


def test_rates_share_a_log_axis_with_zero_at_its_start():
    rate = Rate(what="", setting="", events=0, trials=9, low=0, high=1e-3, bound=1e-1)
    zero, small, middle, large = map(rate_scale([rate]), (0, 1e-3, 1e-2, 1e-1))
    assert 0 < zero < small < large < RATE_WIDTH
    assert middle == pytest.approx((small + large) / 2, abs=0.1)
