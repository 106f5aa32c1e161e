"""An instance in which a link fails, in numbers that can be checked by hand."""

from contextlib import suppress
from fractions import Fraction
from itertools import product

import numpy as np

from theory.judging.judge import Array
from theory.proofreading.arithmetic import Mismatch
from theory.proofreading.draws import Draws
from theory.proofreading.trees import Node
from theory.proofreading.trials import Trial
from theory.proofreading.worlds import Drawn, World

_TRIALS, _MOST_LISTED = 400, 40
_OR = r" \text{ or } "


def failing_instance(trial: Trial, mended: tuple[Node, Node] | None, *, is_flipped: bool) -> str:
    """The simplest that is found, in which the `mended` sides do not fail. Empty if none is."""
    for is_round, dimension, counts in product((True, False), (1, 2, 3), (0, 1)):
        draws = Draws(1, _TRIALS, is_wide=True, is_round=is_round)
        world = World(trial.setting, draws, dimension, counts)
        with suppress(Mismatch), np.errstate(all="ignore"):
            gaps, sizes = trial.gaps(world, trial.small, trial.large)
            drawn = [*world.drawn]
            is_apt = (gaps > 2e-3) & (sizes > 1e-3) & (sizes < 1e5)
            is_apt &= trial.gaps(world, *mended)[0] < 1e-7 if mended else True
            if not is_apt.any():
                continue
            sides = world.sides(trial.small, trial.large)[:: -1 if is_flipped else 1]
            texts = [_spelled(drawn, sides, each) for each in np.flatnonzero(is_apt)[:12]]
            return min(texts, key=len)
    return ""


def _spelled(drawn: list[Drawn], sides: list[Array], trial: int) -> str:
    values: dict[str, dict[int | None, str]] = {}
    for each in drawn:
        indices = ",".join(map(str, each.indices))
        name = each.name + f"_{{{indices}}}" * bool(indices)
        name = r"\mathrm{chances}" if each.name == "chance" else name
        arguments = ", ".join(_value(argument, trial) for argument in each.arguments)
        by_outcome = values.setdefault(name + f"({arguments})" * bool(arguments), {})
        by_outcome[each.outcome] = _value(each.value, trial)
    listed = [f"${name} = {_OR.join(each.values())}$" for name, each in values.items()]
    listed[_MOST_LISTED:] = ["…"] * (len(listed) > _MOST_LISTED)
    left, right = (_value(each, trial) for each in sides)
    text = f"the left side is ${left}$ and the right side ${right}$."
    return f"With {', '.join(listed)}, {text}" if listed else text.capitalize()


def _value(array: Array, trial: int) -> str:
    rows = [[*map(_number, row)] for row in array[trial % len(array)].T.tolist()]
    if len(rows) == 1 == len(rows[0]):
        return rows[0][0]
    rows = [*map(list, zip(*rows, strict=True))] if rows[1:] else rows
    return f"({'; '.join(', '.join(each) for each in rows)})"


def _number(value: float) -> str:
    if np.isfinite(value) and abs((simple := Fraction(value).limit_denominator(64)) - value) < 1e-9:
        return str(simple)
    return f"{value:.5g}"
