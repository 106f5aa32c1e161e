import numpy as np
import pytest

from theory.studies.sweep.diagram import Diagram
from theory.studies.sweep.grid import Axis, cells
from theory.studies.sweep.store import Row

X, Y = Axis("x", (1.0, 2.0, 3.0)), Axis("y", (1.0, 2.0))


def figure(*axes):
    """The score is x/4, and 0.1 more for the second seed. That seed diverges at x = 3."""
    rows = {
        cell: Row("diverged")
        if (cell.point[0], cell.seed) == (3, 1)
        else Row("ok", {"score": cell.point[0] / 4 + cell.seed / 10})
        for cell in cells(axes, ["a"], seeds=2)
    }
    drawn = Diagram(
        title=r"$\nonsense$",
        axes=axes,
        rows=rows,
        methods={"a": "A"},
        measures={"score": "the score"},
        statuses={"invalid": "never seen", "diverged": "it diverged"},
        boundaries=["the border"],
        predict=lambda point: {("a", "score"): [sum(point) - 2.7]},
    ).figure()
    drawn.draw_without_rendering()
    return drawn


def test_curves():
    drawn = figure(X)
    means, border = drawn.axes[0].lines
    np.testing.assert_allclose(means.get_ydata(), [0.3, 0.55, np.nan])
    assert border.get_xdata()[0] == pytest.approx(2.7)
    assert [patch.get_x() for patch in drawn.axes[0].patches] == [2.5]
    labels = [text.get_text() for text in drawn.legends[0].texts if text.get_text().strip()]
    assert labels == ["the border", "the score", "it diverged"]


def test_maps():
    panel = figure(X, Y).axes[0]
    mesh, border = panel.collections
    np.testing.assert_allclose(mesh.get_array().filled(np.nan), [[0.3, 0.55, np.nan]] * 2)
    np.testing.assert_allclose(border.get_paths()[0].vertices.sum(axis=1), 2.7)
    assert [patch.get_xy() for patch in panel.patches] == [(2.5, 0.5), (2.5, 1.5)]


def test_an_axis_of_one_value_has_some_width():
    low, high = figure(X, Axis("y", (0.0,))).axes[0].get_ylim()
    assert low < 0 < high
