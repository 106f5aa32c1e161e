"""Where ERM and Cutout end when they start from large weights, with S = σ₀σ_d√d far above log d.

In units of S, a sample starts at the output φ(g₁) − φ(g₂) of its dominant noise, for standard
normal g. The loss is then a hinge, so only samples on the wrong side pull. Let Q(u) be the share
that start below −u. Once each has been carried by u, by its feature and by its own noise together,
those still pulling are Q(u) of the feature's ρn/2. They move the feature at that rate, and their
own noise at the rate D. So the feature ends at the output ∫ Q/(Q + 2D/(ρn)) du. A test point has
fresh noise, and is misclassified with chance Q of that.

Under Cutout a dominant patch is always pulled, and the feature only where it has not been cut.
"""

import math

import numpy as np
from scipy.special import expit, log_ndtr, logsumexp

from theory.cutmix.engines import limit
from theory.cutmix.network import Array
from theory.cutmix.paper import Method, Setting

_POINTS = 800


def objections(setting: Setting, method: Method, k: int) -> list[str]:
    """Why the formula would not stand for descent, for the feature k. Empty if it would."""
    s, log_d, race = setting, math.log(setting.d), abs(_log_handicap(setting, method, k))
    neglected = {
        "log d/(σ₀ σ_d √d)": log_d / (s.sigma_0 * s.sigma_d * math.sqrt(s.d) or 1e-300),
        "σ_b √(P log d)/σ_d": s.sigma_b / s.sigma_d * math.sqrt(s.P * log_d),
        "α log(ρ n/D)": s.alpha * race,
        # A patch's slopes are taken not to change on its way, as where the race is lopsided.
        "the lesser of ρ n/D and D/(ρ n)": math.exp(-race) * (s.beta != 1),
        # Inputs without their feature pull on it through the feature noise.
        "n α²/D": s.n * s.alpha**2 / s.D * (method == "cutout" and k == 0),
    }
    reasons = limit.not_small(neglected) + limit.objections(s.but(sigma_0=0), method)
    return reasons + ["CutMix's pulls do not end at a hinge"] * (method == "cutmix")


def feature_output(setting: Setting, method: Method, k: int) -> float:
    """Label times the output of the feature k at the end, over S."""
    handicap = _log_handicap(setting, method, k)
    u = np.linspace(0, 2 * math.sqrt(max(-handicap, 0)) + 10, _POINTS)
    return float(np.trapezoid(expit(_log_tail(u, setting.beta) - handicap), u))


def error(setting: Setting, method: Method, k: int) -> float:
    """The test error on data with the feature k."""
    return math.exp(_log_tail(np.array([feature_output(setting, method, k)]), setting.beta)[0])


def _log_handicap(setting: Setting, method: Method, k: int) -> float:
    uncut = 1 - setting.C / (setting.P - 1) if method == "cutout" else 1
    return math.log(2 * setting.D) - math.log(setting.rho[k] * setting.n * uncut)


def _log_tail(u: Array, beta: float) -> Array:
    """log P(φ(g₂) − φ(g₁) > u), by quadrature over g₁."""
    g = np.linspace(-u.max() - 9, 9, _POINTS)
    needed = u[:, None] + np.where(g > 0, g, beta * g)
    tails = log_ndtr(-np.where(needed > 0, needed, needed / beta))
    return logsumexp(tails - g**2 / 2, axis=1) - logsumexp(-(g**2) / 2)
