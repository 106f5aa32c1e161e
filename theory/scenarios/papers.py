"""A paper, and the model of its finite parameters."""

import re
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from fractions import Fraction
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any, Literal, Self, TypeVar, get_origin

from pydantic import BaseModel, ConfigDict, ValidationError, ValidationInfo, field_validator

from theory.errors import ClaimError, InputError, did_you_mean

_P = TypeVar("_P", bound="Parameters")
_DECIMAL = r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,3})?"


def parse_number(value: Any) -> Any:
    """Read `"1e12"` and `"1/3"` as numbers. What is no number comes back as it was."""
    if not isinstance(value, str):
        return value
    text = value.strip().replace("−", "-")
    if re.fullmatch(r"[-+]?[\d.]*\d,\d[\d,.]*([eE][-+]?\d+)?", text):
        raise ValueError(
            f"{value!r} has a comma, which could be a decimal comma or a thousands separator. "
            "Use a decimal point and no separator"
        )
    parts = [part.strip() for part in text.split("/")]
    if len(parts) > 2 or not all(re.fullmatch(_DECIMAL, part) for part in parts):
        return value
    try:
        return float(Fraction(parts[0]) / Fraction(parts[1] if parts[1:] else 1))
    except (ZeroDivisionError, OverflowError):
        raise ValueError(f"{value!r} is not a finite number") from None


class Parameters(BaseModel):
    """Base for a paper's finite setting, read from `[<paper>.parameters]`.

    Declare fields as in any pydantic model. Unknown keys and NaN are refused, and a number may be
    written `1e12`, `"1e12"` or `"1/3"`.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @field_validator("*", mode="before")
    @classmethod
    def _as_typed(cls, value: Any, info: ValidationInfo) -> Any:
        kind = cls.model_fields[info.field_name or ""].annotation
        if kind in (str, bool) or type(value) is kind is float:
            return value
        if get_origin(kind) is Literal and isinstance(value, str):
            return value.strip().casefold()
        if get_origin(kind) is tuple and not isinstance(value, list | tuple):
            value = [value]
        if isinstance(value, list | tuple):
            return [parse_number(each) for each in value]
        if kind in (int, float) and isinstance(value, bool):
            raise ValueError(f"needs a number, not {str(value).lower()}")
        value = parse_number(value)
        return int(value) if kind is int and isinstance(value, float) and value % 1 == 0 else value

    def but(self, **changes: Any) -> Self:
        """A validated copy with some fields changed."""
        return validated(type(self), {**dict(self), **changes})

    def symbols(self) -> dict[str, float]:
        """The values that assumptions may name. Override it to add derived quantities."""
        return {name: float(value) for name, value in self if type(value) in (int, float)}


def validated(model: type[_P], values: dict[str, Any]) -> _P:
    """The parameters, or one message about the first that is wrong."""
    try:
        return model.model_validate(values)
    except ValidationError as error:
        problem = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
    key = str(problem["loc"][0]) if problem["loc"] else ""
    if problem["type"] == "extra_forbidden":
        hint = did_you_mean(key, model.model_fields) or f" Known: {', '.join(model.model_fields)}."
        raise InputError(f"{key}: unknown key.{hint}")
    if problem["type"] == "missing":
        raise InputError(f"{key}: is missing. Give it a value.")
    reason = problem["msg"].removeprefix("Value error, ").removeprefix("Input ")
    raise InputError(f"{key} = {values.get(key)!r}: {reason}." if key else f"{reason}.")


def _callers_file() -> Path:
    return Path(sys._getframe(2).f_globals.get("__file__", "notebook")).absolute()


@dataclass(frozen=True)
class Paper:
    """A paper. `name` starts its claims' ids and names its section of a scenario."""

    name: str
    _: KW_ONLY
    title: str
    authors: str = ""
    version: str = ""
    """Which text was checked: numbering and mistakes differ between versions."""
    parameters: type[Parameters] | None = None
    macros: str = ""
    """The text of its preamble, or of the part that defines what its statements use."""
    rules: Mapping[str, str] = field(default_factory=dict, hash=False)
    """By name, its assumptions that are no order relations. The report lists them."""
    simulation: Callable[[Any, int], Mapping[str, float]] | str | None = None
    """Given parameters and a seed, a run's measures by name, for `train`, `sweep` and `ablate`.
    One with options of its own is a `Model`, named as `module:Class`."""
    boundaries: Callable[[Any], Mapping[str, float]] | None = None
    """Given parameters, a number for each line that `sweep` is to draw where that number is 0."""
    inputs: Sequence[str] | None = field(default=None, hash=False)
    """Globs for all that its checks read beside the code that they import, or `[]`. With these
    its verdicts are reused. They are also a promise that no test file alters another's modules."""
    file: Path = field(default_factory=_callers_file, repr=False, compare=False)
    """The one that makes it."""

    @property
    def folder(self) -> Path:
        """Where its globs start."""
        return self.file.parent.resolve()

    def __post_init__(self) -> None:
        if self.inputs is None:
            return
        if not isinstance(self.inputs, list | tuple | set) or not all(
            isinstance(each, str | Path) and each for each in self.inputs
        ):
            raise ClaimError(f'{self.name}: `inputs` takes a list of globs, like ["data/*.csv"].')
        object.__setattr__(self, "inputs", tuple(map(str, self.inputs)))


@cache
def installed_papers() -> dict[str, Paper]:
    """The papers that packages announce through the `lemmacheck.papers` entry point."""
    papers = (point.load() for point in entry_points(group="lemmacheck.papers"))
    return {paper.name: paper for paper in papers}
