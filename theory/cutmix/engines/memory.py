"""Refuse a job that cannot fit in memory, before any of it is allocated."""

import math

from theory import InputError
from theory.cutmix.objectives import count_subsets
from theory.cutmix.paper import Method, Setting
from theory.simulate import NUMPY, Backend

# Arrays of shape (subsets, n) that are alive at once. CutMix's are its Chebyshev terms.
_WORKING_ARRAYS: dict[Method, int] = {"erm": 4, "cutout": 4, "cutmix": 50}
# Past this many patches, counting the subsets is itself too much.
_MOST_PATCHES = 1000
_LARGEST_LIMIT_P = 200
_FLOAT_BYTES = 8


def needed(setting: Setting, method: Method, engine: str) -> float:
    """An estimate of the run's peak, in bytes."""
    n, P, width = float(setting.n), setting.P, 2.0 * setting.neurons
    if engine == "limit":
        pairs = 16 * P * (2 * setting.K) ** 2
        return math.inf if P > _LARGEST_LIMIT_P else _FLOAT_BYTES * 8 * (pairs + width**2)
    atoms = 2 * setting.K + n * (P - 1)
    if engine == "dense":
        arrays = (atoms + n * P + 4 * width) * setting.d
    elif engine == "orthogonal":
        arrays = n * P * (8 + 6 * width)
    else:
        arrays = (atoms + width) * (atoms + min(atoms + width, setting.d))
    subsets = float(count_subsets(setting, method)) if P <= _MOST_PATCHES else math.inf
    # The last term is for the test points.
    return _FLOAT_BYTES * (arrays + subsets * (n * _WORKING_ARRAYS[method] + 6 * P) + 3e5 * width)


def require_room(setting: Setting, method: Method, engine: str, backend: Backend = NUMPY) -> None:
    need, have = needed(setting, method, engine), backend.available_bytes()
    if need <= have:
        return
    able = [
        other for other in ("gram", "orthogonal", "limit") if needed(setting, method, other) <= have
    ]
    mend = f"Use --engine {able[0]}." if able else "No engine can do it: lower P or neurons."
    size = f"about {need / 1e9:.3g} GB" if math.isfinite(need) else "more than can be counted"
    raise InputError(
        f"--engine {engine}: {method} at n = {setting.n:.6g}, d = {setting.d:.6g}, P = {setting.P} "
        f"needs {size} of memory, and there is {have / 1e9:.3g} GB. {mend}"
    )
