"""Results that are true, and that some input meets with equality or nearly so."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import linalg, special, stats

from theory import Paper, claim
from theory.strategies import magnitudes, reals

PAPER = Paper("classics", title="Some classics")

MATRICES = arrays(float, (3, 3), elements=reals(-1, 1), fill=st.nothing())
WEIGHTS = st.tuples(*[reals(0.001, 1)] * 4).map(lambda each: np.divide(each, sum(each)))


@claim(
    "classics.hoeffding",
    statement=r"A variable in $[0, 1]$ has $\log E e^{s(X - EX)} \le s^2/8$. A coin is the worst.",
    control="$s^2/9$",
)
def test_hoeffding(evidence):
    bound = evidence.choose("s^2/8", control="s^2/9")
    evidence.prove(f"log(1 - p + p exp(s)) - s p <= {bound}", given=["0 <= p <= 1"])


@claim(
    "classics.pinsker",
    statement=r"$2\,\mathrm{TV}(P, Q)^2 \le \mathrm{KL}(P \| Q)$.",
    control="the constant is 2.1",
    examples=500,
)
@given(p=WEIGHTS, q=WEIGHTS)
def test_pinsker(evidence, p, q):
    distance = np.abs(p - q).sum() / 2
    evidence.at_most(evidence.choose(2, control=2.1) * distance**2, special.rel_entr(p, q).sum())


@claim(
    "classics.gradient-descent",
    statement=r"""On a convex $L$-smooth function, $N$ steps of length $1/L$ from a distance $R$
    leave a gap of at most $LR^2/(4N + 2)$ (Drori and Teboulle, 2014). Huber's is the worst.""",
    control="$4N + 3$",
)
@given(L=magnitudes(0.01, 100), R=magnitudes(0.01, 100), bend=reals(0, 1), N=st.integers(1, 100))
def test_gradient_descent(evidence, L, R, bend, N):
    x, width = R, bend * R
    for _ in range(N):
        x -= min(x, width)
    bound = L * R**2 / (4 * N + evidence.choose(2, control=3))
    evidence.at_most(L * special.huber(width, x), bound, "the gap")


SMOOTH = [r"x, z \in \mathbb{R}^d", "L > 0", "f is L-smooth", r"y = x - \frac{1}{L} \nabla f(x)"]


@claim(
    "classics.descent-lemma",
    statement=r"""On an $L$-smooth $f$, a step to $y = x - \nabla f(x)/L$ lowers $f$ by at least
    $\|\nabla f(x)\|^2/(2L)$.""",
    control="it lowers $f$ by twice that",
)
def test_descent_lemma(evidence):
    evidence.prove(
        r"f(y) \le f(x) + \langle \nabla f(x), y - x \rangle + \frac{L}{2} \|y - x\|^2"
        rf"= f(x) - \|\nabla f(x)\|^2/({evidence.choose(2, control=1)} L) \le f(x)",
        given=SMOOTH,
    )


@claim(
    "classics.descent-step",
    statement=r"""If $f$ is also convex, $f(y) - f(z) \le (L/2)(\|x - z\|^2 - \|y - z\|^2)$ for
    every $z$.""",
    uses=["classics.descent-lemma"],
    control="$f$ need not be convex",
)
def test_descent_step(evidence):
    evidence.prove(
        r"f(y) - f(z) \le \langle \nabla f(x), x - z \rangle - \frac{1}{2L} \|\nabla f(x)\|^2"
        r"= \frac{L}{2} \left( \|x - z\|^2 - \|y - z\|^2 \right)",
        given=[*SMOOTH, *evidence.choose(["f is convex"], control=[])],
    )


@claim(
    "classics.descent-rate",
    statement=r"""So the gaps $D_t = f(x_t) - f(z)$ and the squared distances $r_t = \|x_t - z\|^2$
    have $D_{T+1} \le L r_1/(2T)$.""",
    uses=["classics.descent-lemma", "classics.descent-step"],
    control="the rate is $1/T^2$",
)
def test_descent_rate(evidence):
    lemmas = [r"D_{t+1} \le D_t", r"D_{t+1} \le \frac{L}{2} (r_t - r_{t+1})"]
    evidence.prove(
        rf"D_{{T+1}} \le \frac{{1}}{{T}} \sum_{{t=1}}^T D_{{t+1}}"
        rf"\le \frac{{L r_1}}{{2 {evidence.choose('T', control='T^2')}}}",
        given=[r"T \in \mathbb{N}", "L > 0", r"r_t \ge 0", *lemmas],
    )


@claim(
    "classics.chernoff",
    statement=r"For $k \ge np$, a binomial has $P(X \ge k) \le e^{-n\,\mathrm{KL}(k/n \| p)}$.",
    control="the exponent is 1% larger",
    examples=500,
)
@given(n=st.integers(1, 200), p=reals(0.05, 0.95), beyond=reals(0, 1))
def test_chernoff(evidence, n, p, beyond):
    k = min(np.ceil(n * (p + beyond * (1 - p))), n)
    exponent = n * special.rel_entr([k / n, 1 - k / n], [p, 1 - p]).sum()
    bound = np.exp(-exponent * evidence.choose(1, control=1.01))
    evidence.at_most(stats.binom.sf(k - 1, n, p), bound, "the tail")


@claim(
    "classics.loewner",
    statement=r"If $A \succeq B \succeq 0$, then $\sqrt A \succeq \sqrt B$.",
    control="the same for the squares",
    examples=500,
)
@given(X=MATRICES, Y=MATRICES)
def test_loewner(evidence, X, Y):
    def power(A):
        values, vectors = np.linalg.eigh(A)
        return vectors * np.maximum(values, 0) ** evidence.choose(0.5, control=2) @ vectors.T

    gap = power(X @ X.T + Y @ Y.T) - power(X @ X.T)
    evidence.at_least(np.linalg.eigvalsh(gap), 0, "the eigenvalues of the difference")


@claim(
    "classics.golden-thompson",
    statement=r"Symmetric matrices have $\mathrm{tr}\,e^{A + B} \le \mathrm{tr}\,e^A e^B$.",
    control="the inequality runs the other way",
    examples=500,
)
@given(X=MATRICES, Y=MATRICES)
def test_golden_thompson(evidence, X, Y):
    A, B = X + X.T, Y + Y.T
    compare = evidence.choose(evidence.at_most, control=evidence.at_least)
    compare(np.trace(linalg.expm(A + B)), np.trace(linalg.expm(A) @ linalg.expm(B)), "the trace")
