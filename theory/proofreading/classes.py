"""A random function of a class, such as the smooth convex ones, with its gradient.

It is a sum over coordinates. In each, its curvature moves between two values that the class allows,
and often sits at a limit, which is where the class's inequalities are tight.
"""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np

from theory.judging.judge import Array
from theory.proofreading.draws import Draws


def value_and_gradient(
    draws: Draws, key: Hashable, said: Mapping[str, Array], point: Array, minimiser: Array | None
) -> tuple[Array, Array]:
    """`said` has the constant of each property. A trial that cannot have them all gives NaN."""
    rows = point.shape[1]
    centre = draws.entries(draws.normal((key, "centre"), rows), key)
    z, level = point - (centre if minimiser is None else minimiser), draws.normal((key, "level"))
    level, sign = level * (not draws.is_round), -1 if "concave" in said else 1
    if not {"smooth", "strongly convex"} & {*said} and "Lipschitz" in said:
        length = np.sqrt((z * z).sum(1, keepdims=True) + 1e-12)
        slope = said["Lipschitz"] * draws.share((key, "slope"))
        if "convex" in said or "concave" in said or minimiser is not None:
            return sign * slope * length + level, sign * slope * z / length
        return slope * np.sin(length) + level, slope * np.cos(length) * z / length
    is_convex = "convex" in said or "concave" in said or minimiser is not None
    low: Any = said.get("strongly convex", 0 if is_convex else -said.get("smooth", np.ones(1)))
    high = said.get("smooth", low + draws.size(draws.normal((key, "curvature"))))
    far, near = (low + (high - low) * draws.share((key, each), rows) for each in ("far", "near"))
    knee = draws.entries(draws.normal((key, "knee"), rows), (key, "knee"))
    bump = (near - far) * (not draws.is_round)
    tilt = np.tanh(knee)
    gradient = far * z + bump * (np.tanh(z - knee) + tilt)
    bent = np.logaddexp(z - knee, knee - z) - np.logaddexp(knee, -knee) + tilt * z
    value = (far * z * z / 2 + bump * bent).sum(1, keepdims=True)
    is_valid = high >= low
    if "Lipschitz" in said:
        is_valid = is_valid & (np.linalg.norm(gradient, axis=1, keepdims=True) <= said["Lipschitz"])
    factor = np.where(is_valid, sign, np.nan)
    return factor * value + level, factor * gradient
