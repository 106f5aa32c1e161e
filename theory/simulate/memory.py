"""How much memory a simulation may ask for."""

import math
from functools import cache
from pathlib import Path

import psutil

FLOAT_BYTES = 8


@cache
def available_bytes() -> float:
    """The bytes of the machine's memory, or of a container's share of it."""
    limit = Path("/sys/fs/cgroup/memory.max")
    text = limit.read_text().strip() if limit.is_file() else ""
    return min(psutil.virtual_memory().total, int(text) if text.isdecimal() else math.inf)


def fits(floats: float) -> bool:
    return FLOAT_BYTES * floats <= available_bytes()
