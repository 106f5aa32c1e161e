"""Lemma 31: the minimiser of the CutMix loss gives every patch of a class the same output.

`ell_prime` is ℓ′. `data_in_e_init` draws a small training set on which E_init holds, and
`ConvexLoss` is its h(Z).

Only the brackets are checked as strict. Elsewhere a sign or a direction allows equality.
"""

import math
from fractions import Fraction

import numpy as np
from hypothesis import assume, given
from hypothesis import strategies as st

from theory import Erratum, Plot, Series, claim
from theory.cutmix.data import draw
from theory.cutmix.lemmas import convexity, e_init, minimizer
from theory.cutmix.literal import ell_prime
from theory.strategies import magnitudes, seeds

from .._common import lemmas
from .._strategies import data_in_e_init, small_settings


class Equations(minimizer.Equations):
    """For P patches and `ratio` = |V_1|/|V_{-1}|. The base class solves the g that is written here.

    `S(z)` solves g_{-1}(z, S) = 0, `along_S(z)` is g_1(z, S(z)), and `root()` is (z_1*, z_{-1}*).
    """

    def g(self, s, z_1, z_minus_1):
        P, (z_s, z_other) = self.P, (z_1, z_minus_1)[::s]
        size = np.arange(P + 1)  # |S| is uniform on 0, …, P.
        expectation = size @ ell_prime(size * z_s - (P - size) * z_other) / (P + 1)
        return self.ratio**s * ell_prime(P * z_s) + 2 / P * expectation + (P - 1) / (3 * P)


def b(P, x):
    return math.log(3 * P * (1 + x) / (P - 1) - 1)


def s_times_z_star(data):
    """For each feature and then each noise patch, where s is its class."""
    y = data.layout.y
    z_1, z_minus_1 = Equations(data.setting.P, np.sum(y > 0) / np.sum(y < 0)).root()
    return np.where(data.layout.classes > 0, z_1, -z_minus_1)


# E_init keeps |V_1| / |V_{-1}| between 25/27 and 27/25.
RATIOS = st.integers(2500, 2700).map(lambda share: float(Fraction(share, 5200 - share)))
EQUATIONS = st.builds(Equations, P=st.integers(3, 200), ratio=RATIOS)
OUTPUTS = magnitudes(1e-3, 10)
ROOT_ERROR = 1e-12
# Newton's method polishes the conic solver's answer to about 1e-13.
POLISHED = 1e-9
# Descent stops once the outputs move by 1e-7 per unit of time, and its slowest rate is over 1e-4.
AT_REST = 2e-3


@claim(
    "cutmix.lemma-31.root",
    statement=r"""Let $g_s = (|V_s|/|V_{-s}|)\ell'(Pz_s) + (2/P)E[m\ell'(mz_s - (P-m)z_{-s})] +
    (P-1)/(3P)$, where $m$ is the size of CutMix's subset. Then $g_1 = g_{-1} = 0$ has one solution,
    and it is positive: along the curve $S$ on which $g_{-1} = 0$, $g_1$ is negative before $z_1^*$
    and positive after.""",
    where="Lemma 31",
    uses=lemmas("9.balance", "31.brackets", "31.curve"),
    control=r"the equations lack the constant $(P-1)/(3P)$",
    examples=50,
)
@given(equations=EQUATIONS, z=OUTPUTS)
def test_root(evidence, equations, z):
    root, P = equations.root(), equations.P
    dropped = evidence.choose(0, control=(P - 1) / (3 * P))
    evidence.measure("z* for P = 3 and balanced classes", Equations(3, 1).root()[0])
    evidence.close([equations.g(s, *root) for s in (1, -1)], dropped, "g", within=ROOT_ERROR)
    evidence.at_least(min(root), 0, "the root")  # `bounds` keeps it away from 0.
    evidence.at_least(equations.along_S(z) * (z - root[0]), -ROOT_ERROR, "g_1 (z - z*)")


@claim(
    "cutmix.lemma-31.bounds",
    statement=r"""With $b(x) = \log(3P(1+x)/(P-1) - 1)$ and $x = |V_s|/|V_{-s}|$,
    $b(x)/P \le z_s^* \le b(1/x) + \log 9$.""",
    where="Lemma 31",
    uses=lemmas("31.root", "31.curve-decreases"),
    control="the lower bound lacks its factor $1/P$",
    examples=200,
)
@given(equations=EQUATIONS)
def test_bounds(evidence, equations):
    P = equations.P
    for x, z in zip((equations.ratio, 1 / equations.ratio), equations.root(), strict=True):
        evidence.at_least(z, b(P, x) / evidence.choose(P, control=1), "z*")
        evidence.at_most(z, b(P, 1 / x) + math.log(9), "z*")


@claim(
    "cutmix.lemma-31.brackets",
    statement=r"For $z > 0$, $g_{-1}(z, 0) < 0 < g_{-1}(z, Pz + \log 9)$.",
    where="Proof of Lemma 31",
    uses=lemmas("9.balance"),
    control=r"the upper end is $\log 9$ alone",
    examples=300,
)
@given(equations=EQUATIONS, z=OUTPUTS)
def test_brackets(evidence, equations, z):
    upper = evidence.choose(equations.P * z, control=0) + math.log(9)
    low, high = equations.g(-1, z, 0), equations.g(-1, z, upper)
    evidence.at_most(low, 0, "g at the lower end")
    evidence.at_least(high, 0, "g at the upper end")
    evidence.require(low < 0 < high, "the brackets are not strict")


@claim(
    "cutmix.lemma-31.curve-decreases",
    statement=r"The curve $S(z_1)$ on which $g_{-1} = 0$ is decreasing.",
    where="Proof of Lemma 31",
    erratum=Erratum(
        kind="gap",
        note=r"""$g_{-1}$ falls with $z_1$ and rises with $z_{-1}$, so $S$ rises. The proof takes
        uniqueness, the upper bounds and the limit $(P-1)/(3P)$ of $g_1$ along $S$ from the wrong
        direction. The true limit is smaller. It was positive, and the bounds held, in every case
        that we tried.""",
        change=r"""Write "increasing", and correct the limit. Take uniqueness from the strict
        convexity of $h$. In place of the upper bounds write $z_s^* = \Theta(1)$: $P$ is a constant,
        and the root is continuous in $|V_1|/|V_{-1}|$, which $E_{\mathrm{init}}$ keeps near 1.""",
        theorems_survive=True,
    ),
)
@given(equations=EQUATIONS, z=OUTPUTS)
def test_curve_decreases(evidence, equations, z):
    evidence.ran(
        r"""$S(z)$ is the root of $g_{-1}(z, \cdot)$, with the expectation summed exactly, found by
        Brent's method to 1e-15. $S(2z)$ is held against $S(z)$, for $z$ from 0.001 to 10, $P$ from
        3 to 200, and $|V_1|/|V_{-1}|$, called `ratio`, between the 25/27 and 27/25 that
        $E_{\mathrm{init}}$ allows."""
    )
    along = np.linspace(0, 5, 21)
    curve = Series(label="S", x=along, y=[*map(equations.S, along)])
    evidence.plot(Plot(title="The curve", x_label="z", y_label="S(z)", series=[curve]))
    evidence.at_most(equations.S(2 * z), equations.S(z), "S(2z) against S(z)")


@claim(
    "cutmix.lemma-31.curve",
    statement=r"""$S$ is increasing, and $g_1(z, S(z))$ is negative at the lemma's lower bound on
    $z_1^*$ and positive for large $z$. For $P = 3$ its limit is $1/12$, where the proof has
    $2/9$.""",
    where="Proof of Lemma 31",
    corrects="cutmix.lemma-31.curve-decreases",
    control="the printed direction",
    examples=50,
)
@given(equations=EQUATIONS, z=OUTPUTS)
def test_curve(evidence, equations, z):
    low, high = evidence.choose((z, 2 * z), control=(2 * z, z))
    evidence.at_most(equations.S(low), equations.S(high), "S(z) against S(2z)")
    lower_bound = b(equations.P, equations.ratio) / equations.P
    evidence.at_most(equations.along_S(lower_bound), 0, "g_1 at the lower bound")
    evidence.at_least(equations.along_S(100 + z), 0, "g_1 far out")
    limit = Equations(3, equations.ratio).along_S(100 + z)
    evidence.close(limit, 1 / 12, "g_1 far out, for P = 3", within=ROOT_ERROR)


@claim(
    "cutmix.lemma-31.feature-sign",
    statement=r"The minimiser of $h$ has $\hat z_{s,k} = z_s^*$ for both classes.",
    where="After the proof of Lemma 31",
    erratum=Erratum(
        kind="typo",
        note=r"A negative feature has a negative output: it should read $s\,\hat z_{s,k} = z_s^*$.",
        theorems_survive=True,
        maybe_ocr=True,
    ),
    examples=5,
)
@given(setting=small_settings(largest_P=3), key=seeds())
def test_feature_sign(evidence, setting, key):
    evidence.ran(
        """h is minimised by a conic solver and Newton's method, with no symmetry assumed. Each
        feature's output there is held against z*, the root of Lemma 31's equations, to within
        1e-9."""
    )
    h, features = convexity.ConvexLoss(data_in_e_init(evidence, setting, key)), 2 * setting.K
    printed = np.abs(s_times_z_star(h.data)[:features])
    evidence.close(h.minimize()[:features], printed, "the features' outputs", within=POLISHED)


@claim(
    "cutmix.lemma-31.minimizer",
    statement=r"""The minimiser of the full $h(Z)$, found with no symmetry assumed, gives every
    feature and noise patch of class $s$ the output $s z_s^*$.""",
    where="Section H.2.2",
    uses=[
        *lemmas("31.root", "31.bounds"),
        "cutmix.h2.strict-convexity",
        "cutmix.h2.mixing-constant",
    ],
    corrects="cutmix.lemma-31.feature-sign",
    control="subsets are drawn uniformly, as in the footnote to C.1, which moves the minimiser",
    examples=10,
)
@given(setting=small_settings(largest_P=4), extra=st.integers(0, 1), key=seeds())
def test_minimizer(evidence, setting, extra, key):
    # An odd n unbalances the classes. The minimiser needs only E_init's clause on positions.
    law = evidence.choose("by-size", control="uniform")
    data = draw(setting.but(n=setting.n + extra, subsets=law), evidence.rng(key))
    assume(e_init.clauses(data)["positions"])
    found = convexity.ConvexLoss(data).minimize()
    evidence.close(found, s_times_z_star(data), "the minimiser", within=POLISHED)


@claim(
    "cutmix.lemma-31.training",
    statement=r"Gradient descent on the CutMix loss comes to rest at those outputs.",
    where="Section H.2.5",
    uses=["cutmix.lemma-31.minimizer"],
    control="training draws its subsets uniformly",
    examples=3,
)
@given(setting=small_settings(largest_P=3), beta=magnitudes(0.5, 1), key=seeds())
def test_training(evidence, setting, beta, key):
    # Noise is learned about as fast as the features, so that descent ends in a few seconds.
    sigma = math.sqrt(setting.n / setting.d)
    setting = setting.but(sigma_d=sigma, sigma_b=sigma / 2, sigma_0=0.1 / math.sqrt(setting.n))
    law = evidence.choose("by-size", control="uniform")
    data = data_in_e_init(evidence, setting.but(beta=beta, r=1, eta=1, subsets=law), key)
    reached = convexity.trained_to_a_standstill(data)
    evidence.close(reached, s_times_z_star(data), "the outputs", within=AT_REST)
