"""Seeds that depend on what is simulated, and not on when or where."""

import hashlib
import re
import sys

import numpy as np

from theory.errors import ClaimError


def derive_seed(*key: object) -> int:
    # NumPy would abridge long arrays, and write a 3 of its own otherwise than Python's.
    with np.printoptions(threshold=sys.maxsize, floatmode="unique", legacy="1.25"):
        text = repr(key)
    if address := re.search(r"<[^<]* at 0x[0-9a-fA-F]+>", text):
        raise ClaimError(
            f"{address[0]} cannot be part of a seed, as it differs from run to run. "
            "Use numbers, text or dataclasses of them."
        )
    return seed_of(text)


def seed_of(text: str) -> int:
    """Of the `repr` of a key that is plain Python, it is `derive_seed` without the cost."""
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:16])


def seeded(*key: object) -> np.random.Generator:
    """A generator fixed by the key: say the run's seed, a setting and a replicate."""
    return np.random.default_rng(derive_seed(*key))
