"""Both papers' experiments on real data, and forgetting scores for a user's own data.

Training needs the optional extra `experiments`. Importing this package does not.
"""

from importlib.util import find_spec

from theory.errors import InputError

_LIBRARIES = {"torch": "PyTorch", "sklearn": "scikit-learn", "pandas": "pandas"}


def require_extra() -> None:
    """Say what to install, unless the extra is there."""
    if missing := [name for module, name in _LIBRARIES.items() if find_spec(module) is None]:
        raise InputError(
            f"The experiments need {' and '.join(missing)}. "
            'In a clone of Lemmacheck, run: pip install ".[experiments]"'
        )
