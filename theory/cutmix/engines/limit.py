"""Training in the limit of orthogonal noise and small steps, at a cost free of n and d."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from theory import Inconclusive
from theory.cutmix.engines.flow import Flow
from theory.cutmix.network import Array
from theory.cutmix.paper import Method, Setting
from theory.cutmix.trace import Books, Groups, Trace

SMALL = 0.1
"""The engine is valid where each quantity that it takes to be zero is under this."""

# Feature noise makes the equation stiff by a factor nα²/D. Past this, rounding defeats the solver.
_STIFFEST = 1e9
# After this many times the slowest time scale nothing new happens, and CutMix has converged.
_SETTLING = 1e5
_TIMES_PER_DECADE = 16
_TIMES_ONCE_SETTLED = 100


def objections(setting: Setting, method: Method, *, any_start: bool = False) -> list[str]:
    """Why the flow would not stand for gradient descent in this setting. Empty if it would."""
    n, root_d = setting.n, setting.d**0.5
    # A step across a narrower ramp chatters about the kink, by less than any lemma speaks of.
    finest = max(setting.r, setting.alpha**2)
    neglected = {
        "n/√d": n / root_d,
        "√n σ_d/(σ_b √d)": n**0.5 * (setting.sigma_d / setting.sigma_b) / root_d,
        "η (fastest rate)/max(r, α²)": setting.eta * max(1, setting.D / n) / finest,
        "1/√(ρ n)": 0 if setting.stratified else (min(setting.rho) * n) ** -0.5,
        "σ₀": setting.sigma_0,
        # CutMix ends at the same outputs from any start.
        "σ₀ σ_d √d": 0 if any_start or method == "cutmix" else setting.S,
    }
    large = [
        f"{name} = {size:.3g} is not small" for name, size in neglected.items() if size > SMALL
    ]
    return large + ["β = 0 leaves no slope at the start"] * int(setting.beta == 0)


def follow(
    setting: Setting,
    method: Method,
    tau: float,
    share: Callable[..., Trace] = lambda function, *arguments: function(*arguments),
) -> Trace:
    """The flow up to ηt = `tau`. Settings that differ only in σ₀ and η `share` one solution."""
    stiffness = setting.n * setting.alpha**2 / setting.D
    if stiffness > _STIFFEST and method != "erm":
        raise Inconclusive(f"nα²/(σ_d² d) = {stiffness:.3g} is too stiff for the limit engine")
    trace = share(_solve, setting.but(sigma_0=0, eta=1), method, tau)
    initial = setting.sigma_0 * (setting.sigma_0 * setting.d) * np.eye(2)
    entries = vars(trace.books) | {"covariance": trace.covariance + initial}
    return replace(trace, setting=setting, books=Books(**entries))


def _solve(setting: Setting, method: Method, end: float) -> Trace:
    flow, K = Flow(setting, method), setting.K
    settled = _SETTLING / (flow.rates.min() * (setting.beta or 1) ** 2)
    first = min(setting.alpha**2 or 1, setting.r, 1) / flow.rates.max() / 100
    tau = _times(first, settled, min(end, settled) if method == "cutmix" else end)
    states = flow.solve(tau)
    a, b, c, R, gamma = np.split(states, np.array([1, 3, 5, 7]) * K, axis=2)
    on_noise, roles = np.stack([R, c], axis=2), np.array([1, -1])
    groups = Groups(
        feature=np.repeat(np.arange(K), 2),
        u=np.tile([0, 1], K),
        count=setting.n * flow.masses,
        copies=(1, setting.P - 2),
        norms=np.outer([setting.D, setting.B], np.ones(2 * K)),
        overlap=None,
    )
    books = Books(
        gamma=gamma * roles[:, None],
        rho=on_noise * roles[:, None, None],
        on_features=a,
        on_noise=on_noise,
        on_patches=np.stack([b, c], axis=2),
        covariance=groups.covariance(on_noise),
    )
    return Trace(setting, method, tau, np.arange(K), groups, books, flow.gradient_norm(states[-1]))


def _times(first: float, settled: float, end: float) -> Array:
    busy = settled if end > 2 * settled else end
    first = min(first, busy / 10)
    early = np.geomspace(first, busy, math.ceil(math.log10(busy / first) * _TIMES_PER_DECADE))
    late = np.geomspace(busy, end, _TIMES_ONCE_SETTLED if end > busy else 1)
    return np.concatenate([[0], early, late[1:]])
