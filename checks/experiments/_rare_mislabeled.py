"""Our reading of C.2, where a wrong label in a rare group behaves "like" one of two other kinds."""

import numpy as np

KINDS = ("mislabeled common", "rare")


def require_nearer(evidence, what, values, like, unlike):
    """By each run's `values`, the mislabeled rare examples are nearer to `like` than `unlike`."""
    towards = np.sign(values[like].mean() - values[unlike].mean())
    past_midway = towards * (values["mislabeled rare"] - (values[like] + values[unlike]) / 2)
    evidence.over_seeds(
        past_midway, f"{what}, past midway from {unlike} to {like}", above=0, normal=True
    )
