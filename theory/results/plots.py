"""Plots as data, and what every stored record has in common."""

from typing import Literal

from pydantic import BaseModel, ConfigDict


class Record(BaseModel):
    # Strict JSON has no infinity, so it is written "Infinity".
    model_config = ConfigDict(frozen=True, ser_json_inf_nan="strings", defer_build=True)


class Series(Record):
    """One curve of a plot. `low` and `high` give an interval around `y`."""

    model_config = ConfigDict(extra="forbid")

    label: str
    x: list[float]
    y: list[float]
    low: list[float] | None = None
    high: list[float] | None = None
    style: Literal["line", "dashed", "points", "steps"] = "line"


class Plot(Record):
    """A plot as data. The report draws it."""

    model_config = ConfigDict(extra="forbid")

    title: str
    x_label: str
    y_label: str
    series: list[Series]
    log_x: bool = False
    log_y: bool = False
