"""Seeds that depend on what is simulated, and not on when or where."""

import hashlib

import numpy as np


def derive_seed(*key: object) -> int:
    return int.from_bytes(hashlib.sha256(repr(key).encode()).digest()[:16])


def seeded(*key: object) -> np.random.Generator:
    """A generator fixed by the key: say the run's seed, a setting and a replicate."""
    return np.random.default_rng(derive_seed(*key))
