"""The signal-and-noise model of Cao, Chen, Belkin and Gu (2022), "Benign Overfitting in Two-layer
Convolutional Neural Networks". The statements are ours, and were not checked against their text.

    lemmacheck verify examples/benign-overfitting --controls --out reports/benign
    lemmacheck sweep examples/benign-overfitting --vary mu=0.1:4:9:log --vary n=4:64:5:log
"""

import math

import numpy as np
from hypothesis import given

from theory import Paper, claim, simulate, step_claims
from theory.strategies import magnitudes, seeds, sizes


def trained(p, seed, **changes):
    s = vars(p) | changes
    largest = max(s["mu"], s["sigma_p"] * math.sqrt(s["d"]))
    return simulate.train(
        simulate.signal_and_noise(s["mu"], s["sigma_p"]),
        **{name: s[name] for name in ("n", "d", "sigma_0")},
        width=s["m"],
        activation=simulate.relu(s["q"]),
        eta=s["m"] / largest**2,
        steps=s.get("steps", 200_000),
        until_loss=0.05,
        seed=seed,
    )


def n_snr_q(p):
    return p.n * (p.mu / (p.sigma_p * math.sqrt(p.d))) ** p.q


def simulation(p, seed):
    run = trained(p, seed)
    return {"test_loss": run.test_loss[-1], "test_error": run.test_error[-1]}


PAPER = Paper(
    "benign",
    title="Benign overfitting with signal and noise patches",
    simulation=simulation,
    boundaries=lambda p: {"n SNR^q = 1": math.log(n_snr_q(p))},
)

test_steps = step_claims("benign.steps")


@claim(
    "benign.lemma-1",
    statement=r"""With probability $1 - \delta$, any two noise patches have
    $|\langle\xi_i, \xi_j\rangle| \le 2\sigma_p^2\sqrt{d\log(4n^2/\delta)}$.""",
    basis="statistical",
    control="the bound lacks its logarithm",
    examples=8,
)
@given(n=sizes(2, 30), d=sizes(1000, 1e12))
def test_noise_is_nearly_orthogonal(evidence, n, d):
    p = evidence.parameters
    logs = evidence.choose(math.log(4 * n**2 / p.delta), control=1)

    def is_exceeded(seed):
        xi = trained(p, seed, n=n, d=d, steps=0).xi[:, 1]
        return np.abs(np.triu(xi @ xi.T, 1)).max() > 2 * p.sigma_p**2 * math.sqrt(d * logs)

    def event(rng, trials):
        return [is_exceeded(seed) for seed in rng.integers(2**32, size=trials)]

    evidence.probability_at_most(event, p.delta, "some pair is past the bound", trials=100)


@claim(
    "benign.lemma-2",
    statement=r"""A neuron's coefficient on a noise patch of its own class never falls, and none
    passes $4\log T^*$, where $T^* = 200000$.""",
    uses=["benign.lemma-1", "benign.steps.near-orthogonal"],
    control="the neurons of the other class",
    examples=10,
)
@given(mu=magnitudes(0.1, 4), seed=seeds())
def test_coefficients(evidence, mu, seed):
    run = trained(evidence.parameters, seed, mu=mu)
    is_own = np.outer([1, -1], run.data.y) == evidence.choose(1, control=-1)
    own = np.moveaxis(run.noise[..., 1], 2, -1)[:, is_own]
    evidence.at_least(own[1:], own[:-1], "a coefficient, against its last value")
    evidence.at_most(own, 4 * math.log(200_000), "a coefficient")


def mean_test_error(evidence, strength):
    """Over 12 runs that fit the data, with the signal set so that n SNR^q has this value."""
    p = evidence.parameters
    mu = p.mu * (strength / n_snr_q(p)) ** (1 / p.q)
    runs = [trained(p, (evidence.seed, index), mu=mu) for index in range(12)]
    evidence.premise("every run fits its data", all(run.margins[-1].min() > 0 for run in runs))
    return [run.test_error[-1] for run in runs]


@claim(
    "benign.theorem-1.benign",
    statement=r"Where $n\,\mathrm{SNR}^q = 100$, the mean test error is below $0.05$.",
    basis="statistical",
    main=True,
    uses=["benign.lemma-2", "benign.steps.every-sample-wakes-a-neuron"],
    control=r"$n\,\mathrm{SNR}^q = 1/100$",
)
def test_strong_signal(evidence):
    errors = mean_test_error(evidence, evidence.choose(100, control=1 / 100))
    evidence.over_seeds(errors, "the test error", below=0.05, normal=True)


@claim(
    "benign.theorem-1.harmful",
    statement=r"Where $n\,\mathrm{SNR}^q = 1/100$, the mean test error is above $0.1$.",
    basis="statistical",
    main=True,
    uses=["benign.lemma-2", "benign.steps.every-sample-wakes-a-neuron"],
    control=r"$n\,\mathrm{SNR}^q = 100$",
)
def test_weak_signal(evidence):
    errors = mean_test_error(evidence, evidence.choose(1 / 100, control=100))
    evidence.over_seeds(errors, "the test error", above=0.1, normal=True)
