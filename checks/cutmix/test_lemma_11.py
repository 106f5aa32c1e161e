"""Lemma 11: inner products and activations are close to Lemma 10's coefficients."""

import math

from theory import Erratum, claim
from theory.cutmix.lemmas import runs
from theory.cutmix.lemmas.approximation import at_start, errors, with_cross_talk

from ._common import EPSILON, along_every_family, lemmas, steps

RATE = r"\tilde O(\epsilon)$, with $\epsilon = n\sigma_d/(\beta\sigma_b\sqrt d)"
WHILE = r"While the coefficients are $\tilde O(1/\beta)$,"
BASE = [*lemmas("9.rate", "10.monotone"), *steps("smoothing", "init-feature")]
NO_LEAK = r"the rival neuron's activation lacks its factor $\beta$"
DRIFT = "(alpha n/(sigma_d^2 d))"
START = "sigma_0 sigma_d sqrt(d)"


def start(s):
    return s.sigma_0 * s.sigma_d * math.sqrt(s.d)


def drift(s):
    return s.alpha * s.n / (s.beta * s.D)


def against(kind, rate, leak=None):
    """The sides of a soft O, with what it hides written out as 8 log d.

    That is what the proof gives, from coefficients under 4 log(d)/β and ‖ξ‖² over half its mean.
    """

    def sides(trace):
        error = getattr(errors(trace, leak=leak), kind)
        return error, rate(trace.setting) * 8 * math.log(trace.setting.d)

    return sides


def at_time_zero(evidence, kind, rate, growth=None):
    """The limit engine has no initial weights. These are drawn, at any d."""

    def sides(family, d):
        setting = runs.setting_on(evidence.parameters, family, d)
        return against(kind, rate)(at_start(setting, evidence.seed))

    evidence.for_every_family(sides, "error at t = 0", growth=growth)


def in_training(evidence, sides, growth=None):
    """`growth` is predicted for Cutout, which memorises far more noise than ERM."""
    along_every_family(evidence, "cutout", sides, "error under Cutout", growth=growth)
    along_every_family(evidence, "erm", sides, "error under ERM")


@claim(
    "cutmix.lemma-11.rare-features",
    statement=rf"""{WHILE} for $k \ne 1$ a neuron's inner product with $v_{{s,k}}$ and its
    activation match $\gamma$ to ${RATE}$.""",
    basis="asymptotic",
    where="Lemma 11, first two bullets",
    uses=BASE,
    control=NO_LEAK,
)
def test_rare_features(evidence):
    leak, growth = evidence.choose((None, None), control=(1, f"1/{EPSILON}"))
    at_time_zero(evidence, "other_features", lambda s: s.epsilon)
    in_training(evidence, against("other_features", lambda s: s.epsilon, leak), growth)


@claim(
    "cutmix.lemma-11.common-feature",
    statement=rf"""{WHILE} a neuron's inner product with $v_{{s,1}}$ and its activation match
    $\gamma$ to ${RATE}$.""",
    basis="asymptotic",
    where="Lemma 11, first two bullets",
    uses=[*BASE, *steps("feature-noise-drift")],
    erratum=Erratum(
        kind="false",
        note=r"""Every dominant patch holds $\alpha$ of this feature, so memorising noise moves the
        inner product and leaves $\gamma$ alone. Under Cutout the gap is about
        $\alpha n/(\sigma_d^2 d)$, which A4 sends to infinity.""",
        theorems_survive=True,
    ),
)
def test_common_feature(evidence):
    in_training(evidence, against("common_feature", lambda s: s.epsilon), f"{DRIFT}/{EPSILON}")


@claim(
    "cutmix.lemma-11.common-feature.corrected",
    statement=rf"""{WHILE} a neuron's inner product with $v_{{s,1}}$ and its activation match
    $\gamma$ to $\tilde O(\epsilon + \alpha n/(\beta\sigma_d^2 d))$.""",
    basis="asymptotic",
    where="Lemma 11, first two bullets",
    uses=BASE,
    corrects="cutmix.lemma-11.common-feature",
    control="the printed rate",
)
def test_common_feature_corrected(evidence):
    kept, growth = evidence.choose((1, None), control=(0, f"{DRIFT}/{EPSILON}"))
    at_time_zero(evidence, "common_feature", lambda s: s.epsilon + drift(s))
    in_training(evidence, against("common_feature", lambda s: s.epsilon + kept * drift(s)), growth)


@claim(
    "cutmix.lemma-11.noise",
    statement=rf"""{WHILE} a neuron's inner product with $\xi_i^{{(p)}}$ and its activation match
    $\rho$ to ${RATE}$.""",
    basis="asymptotic",
    where="Lemma 11, third and fourth bullets",
    uses=[*BASE, *steps("background-norm", "init-noise")],
    control=NO_LEAK,
    erratum=Erratum(
        kind="false",
        note=r"""At $t = 0$ every $\rho$ is 0, and the inner product is of order
        $\sigma_0\sigma_d\sqrt d$. Assumption 8 lets that exceed the rate by a power of $d$. The
        same omission breaks Theorem 5.""",
        theorems_survive=False,
    ),
)
def test_noise(evidence):
    leak, growth = evidence.choose((None, None), control=(1, f"1/{EPSILON}"))
    in_training(evidence, against("noise", lambda s: s.epsilon, leak), growth)
    at_time_zero(evidence, "noise", lambda s: s.epsilon, f"{START}/{EPSILON}")


@claim(
    "cutmix.lemma-11.noise.corrected",
    statement=rf"""{WHILE} a neuron's inner product with $\xi_i^{{(p)}}$ and its activation match
    $\rho$ to $\tilde O(\epsilon + \sigma_0\sigma_d\sqrt d)$.""",
    basis="asymptotic",
    where="Lemma 11, third and fourth bullets",
    uses=[*BASE, *steps("background-norm")],
    corrects="cutmix.lemma-11.noise",
    control=r"the rate falls like $1/d$ in place of $1/\sqrt d$",
)
def test_noise_corrected(evidence):
    extra = evidence.choose(0, control=1 / 2)

    def cross_talk(n, d):
        trace = evidence.shared(runs.by_descent, with_cross_talk(n, d), "erm", evidence.seed, 50)
        return against("noise", lambda s: s.epsilon / d**extra)(trace)

    at_time_zero(evidence, "noise", lambda s: s.epsilon + start(s))
    in_training(evidence, against("noise", lambda s: s.epsilon + start(s)))
    # Overlaps between noise patches are 0 in the limit engine, so the gram engine measures them.
    evidence.ladder(
        lambda d: cross_talk(64, d),
        "overlap error at n = 64",
        sizes=(1e8, 1e11, 1e14, 1e17, 1e20),
        growth=extra,
        fit_constant=True,
    )
    evidence.ladder(
        lambda n: cross_talk(n, 1e16),
        "overlap error at d = 1e16",
        sizes=(8, 32, 128, 512),
        axis="n",
        fit_constant=True,
    )


@claim(
    "cutmix.lemma-11.dominant-patch",
    statement=rf"""{WHILE} a neuron's activation on a dominant patch matches $\rho$ to
    $\tilde O(\alpha/\beta)$.""",
    basis="asymptotic",
    where="Lemma 11, last bullet",
    uses=[
        *lemmas("11.common-feature", "11.noise"),
        *steps("error-below-feature-noise", "init-feature-noise"),
    ],
    control=NO_LEAK,
    erratum=Erratum(
        kind="false",
        note=r"""It inherits both terms that the other bullets lack: $\sigma_0\sigma_d\sqrt d$, and
        $\alpha$ times the drift of the common feature. The first is what breaks Theorem 5.""",
        theorems_survive=False,
    ),
)
def test_dominant_patch(evidence):
    leak, growth = evidence.choose((None, DRIFT), control=(1, f"max(1/alpha, {DRIFT})"))
    in_training(evidence, against("dominant_patch", lambda s: s.alpha / s.beta, leak), growth)
    at_time_zero(evidence, "dominant_patch", lambda s: s.alpha / s.beta, f"{START} beta/alpha")


@claim(
    "cutmix.lemma-11.dominant-patch.corrected",
    statement=rf"""{WHILE} a neuron's activation on a dominant patch matches $\rho$ to $\tilde
    O(\alpha/\beta + \sigma_0\sigma_d\sqrt d + \alpha^2 n/(\beta\sigma_d^2 d))$.""",
    basis="asymptotic",
    where="Lemma 11, last bullet",
    uses=[
        *lemmas("11.common-feature.corrected", "11.noise.corrected"),
        *steps("error-below-feature-noise", "init-feature-noise"),
    ],
    corrects="cutmix.lemma-11.dominant-patch",
    control=r"the rate for $\xi$ alone, which leaves out the feature noise",
)
def test_dominant_patch_corrected(evidence):
    def rate(s):
        return evidence.choose(s.alpha * (1 / s.beta + drift(s)), control=s.epsilon) + start(s)

    growth = evidence.choose(None, control=f"alpha {DRIFT}/{EPSILON}")
    at_time_zero(evidence, "dominant_patch", rate)
    in_training(evidence, against("dominant_patch", rate), growth)
