import pytest
from matplotlib.image import imread

from theory.errors import InputError
from theory.report.figures import save, side_by_side
from theory.results.plots import Plot, Series

PLOT = Plot(
    title=r"Loss at $\sigma_0$",
    x_label=r"$\nosuchmacro{$ costs $5",
    y_label="loss",
    log_x=True,
    log_y=True,
    series=[
        Series(label=style, x=[0, 1e10, 1e200], y=[1, 0.1, 0], style=style, **band)
        for style in ("line", "dashed", "points", "steps")
        for band in ({}, {"low": [0.5, 0.05, 0], "high": [2, 0.2, 1]})
    ],
)


@pytest.mark.parametrize(("suffix", "start"), [(".SVG", b"<?xml"), (".pdf", b"%PDF")])
def test_the_suffix_picks_the_format(tmp_path, suffix, start):
    save(side_by_side(PLOT), tmp_path / f"plot{suffix}")
    (written,) = tmp_path.iterdir()
    assert written.read_bytes().startswith(start)


def test_plots_stand_side_by_side(tmp_path):
    save(side_by_side(PLOT), tmp_path / "one.png")
    save(side_by_side(PLOT, PLOT), tmp_path / "two.png")
    height, width, _ = imread(tmp_path / "one.png").shape
    assert imread(tmp_path / "two.png").shape[:2] == (height, 2 * width)


def test_an_unknown_suffix_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"plot\.docx.*\.png, \.svg, \.pdf"):
        save(side_by_side(PLOT), tmp_path / "plot.docx")
    assert not list(tmp_path.iterdir())
