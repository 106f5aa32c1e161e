"""Compile functions with Numba, and keep their machine code only while it is theirs."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba


def compiler(kernels: str, **options: Any) -> Callable[[Callable[..., Any]], Any]:
    """A decorator for the functions in the file `kernels`, and for those that call them.

    Numba's cache sees edits to a function's own file alone, so its name carries the other's digest.
    """
    digest = hashlib.sha256(Path(kernels).read_bytes()).hexdigest()[:12]

    def compiled(function: Callable[..., Any]) -> Any:
        function.__qualname__ += f"_{digest}"
        try:
            return numba.njit(function, cache=True, **options)
        except RuntimeError:  # No folder can be written.
            return numba.njit(function, **options)

    return compiled
