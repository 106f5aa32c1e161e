"""What a reader is told of inputs that are lists and arrays: their shapes, and a picture."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from theory.results.plots import Plot, Series
from theory.results.records import Matrix
from theory.search.cases import describe

_FEWEST_DRAWN, _MOST_COLUMNS, _LARGEST_SHOWN = 4, 6, 16


def of(inputs: Mapping[str, Any]) -> dict[str, tuple[int, ...]]:
    return {name: _shape(value) for name, value in _parts(inputs)}


def plots_of(inputs: Mapping[str, Any]) -> Iterator[Plot]:
    for name, value in _parts(inputs):
        try:
            array = np.asarray(value, float)
        except (TypeError, ValueError, OverflowError):
            continue
        if array.size < _FEWEST_DRAWN or not np.isfinite(array).all():
            continue
        table = array.reshape(len(array), -1)
        is_matrix = array.ndim == 2 and 1 < min(array.shape) >= max(array.shape) / 2
        places, style = np.arange(1, len(table) + 1), "points" if len(table) <= 100 else "line"
        series = [
            Series(label=f"column {k}" * (table.shape[1] > 1), x=places, y=column, style=style)
            for k, column in enumerate(table.T[:_MOST_COLUMNS], 1)
        ]
        is_wide = bool(array.min() > 0 and array.max() > 1e3 * array.min())
        title, x_label = f"The counterexample's {name}", "row" if is_matrix else "place"
        yield Plot(title=title, x_label=x_label, y_label="entry", series=series, log_y=is_wide)
        if is_matrix:
            values = np.linalg.svd(array, compute_uv=False)
            curve = Series(label="", x=places[: len(values)], y=values, style="points")
            yield Plot(
                title=f"{title}: its singular values",
                x_label="rank",
                y_label="value",
                series=[curve],
            )


def matrices_of(inputs: Mapping[str, Any]) -> dict[str, Matrix]:
    """Those that are small enough to be read."""
    return {
        name: Matrix(text=describe({name: each})[name], rows=each.tolist())
        for name, each in _parts(inputs)
        if isinstance(each, np.ndarray)
        and each.ndim == 2
        and each.dtype.kind in "iuf"
        and 1 < min(each.shape) <= max(each.shape) <= _LARGEST_SHOWN
    }


def _parts(inputs: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    """The lists and arrays among them, and within their tuples."""
    for name, value in inputs.items():
        if isinstance(value, tuple) and any(isinstance(e, list | np.ndarray) for e in value):
            yield from _parts({f"{name}[{k}]": each for k, each in enumerate(value)})
        elif isinstance(value, list) or (isinstance(value, np.ndarray) and value.ndim):
            yield name, value


def _shape(value: Any) -> tuple[int, ...]:
    if isinstance(value, list | tuple):
        return len(value), *(_shape(value[0]) if value else ())
    return tuple(getattr(value, "shape", ()))
