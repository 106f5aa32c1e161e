"""Chains, sums, recursions, vectors, classes of functions and limits."""

import signal
import threading

import pytest

from theory import InputError
from theory.proofs.prover import settle
from theory.results.reading import read_results

SMOOTH = ["x in R^d", "L > 0", "f is L-smooth", r"y = x - \frac{1}{L} \nabla f(x)"]
PAIRS = [
    ("x y <= x^p/p + y^q/q", "x y <= x^p/q + y^q/p", ["x > 0", "y > 0", "p > 1", "q = p/(p - 1)"]),
    ("(1 - x)^n <= exp(-n x)", "(1 - x)^n <= exp(-2 n x)", ["0 <= x <= 1", "n >= 1"]),
    ("erf(x) <= 2 x/sqrt(pi)", "erf(x) <= x", ["x >= 0"]),
    ("W(x) <= log(1 + x)", "W(x) <= log(1 + x)/2", ["x >= 0"]),
    ("Gamma(x + 1) = x Gamma(x)", "Gamma(x + 1) >= Gamma(x)", ["x > 0"]),
    (r"\sum_{t=1}^T 1/\sqrt t \le 2\sqrt T", r"\sum_{t=1}^T 1/\sqrt t \le 1.9\sqrt T", ["T in N"]),
    ("sum(t/T, t, 1, T) = (T + 1)/2", "sum(t/T, t, 1, T) = T/2", ["T in N"]),
    ("a_T <= q^T a_0", "a_T <= q^(T + 1) a_0", ["T in N", "0 < q < 1", "a_{t+1} <= q a_t"]),
    ("a_T >= (T + 1)/2", "a_T >= T", ["T in N", "a_1 = 1", "a_{t+1} = 1/2 + sqrt(1/4 + a_t^2)"]),
    ("sum(a_t, t, 1, T) >= 0", "sum(a_t, t, 1, T + 1) >= 0", ["T in N", "1 <= t <= T", "a_t >= 0"]),
    ("a_2 >= 0", "a_1 >= 0", ["t >= 2", "a_t >= 0"]),
    ("sum(a_t, t, 1, T) >= T", "sum(a_t, t, 1, T) = T (T + 1)/2", ["T in N", "a_t = T"]),
    (
        "sum(g_t, t, 0, T - 1) <= a_0",
        "sum(g_t, t, 0, T) <= a_1",
        ["T in N", "0 <= a_{t+1} <= a_t - g_t"],
    ),
    ("a_T <= a_0", "a_T < a_0", ["T in N", "t in N", "a_{t+1} <= a_t"]),
    ("||x + y|| <= ||x|| + ||y||", "||x + y||^2 <= ||x||^2 + ||y||^2", ["x, y in R^d"]),
    ("f(y) <= f(x) - ||grad f(x)||^2/(2 L)", "f(y) <= f(x) - ||grad f(x)||^2/L", SMOOTH),
]


@pytest.mark.parametrize(("true", "false", "given"), PAIRS)
def test_a_true_statement_is_proved_and_its_neighbour_refuted(true, false, given):
    assert (settle(true, given).outcome, settle(false, given).outcome) == ("proved", "refuted")


@pytest.mark.parametrize(
    ("true", "false", "given"),
    [
        ("log(n)^100 = o(n)", "log(n) = O(log(log(n))^100)", []),
        (r"n \log n = \tilde O(n)", r"n^{1.001} = \tilde O(n)", []),
        ("sum(1/t, t, 1, n) = Theta(log(n))", "sum(1/t, t, 1, n) = O(1)", []),
        ("(1 - 1/k)^n = o(1/n^2)", "(1 - 1/k)^n = o(exp(-9 n/k))", ["k > 1"]),
        ("n^2 <= exp(n/1000)", "sqrt(n) <= log(n)^50", []),
    ],
)
def test_limits(true, false, given):
    outcomes = [settle(each, given, for_large="n").outcome for each in (true, false)]
    assert outcomes == ["proved", "refuted"]


@pytest.mark.parametrize(
    ("statement", "given", "for_large"),
    [
        ("min(5, max(2, x), max(y, min(1, z))) >= min(5, y)", [], None),
        ("max(log(1 + 1e-10), 1e-11) <= 1e-11", [], None),
        ("x + y > 0", ["x >= 0", "y >= 0", "p >= 1", "x^p + y^p <= 1"], None),
        ("sum(a_t, t, 2, T) <= T (T - 1)/2 + 1000", ["T in N", "a_t = T"], None),
        ("a_{T+1} >= -1e40", ["T in N", "t <= T", "a_t >= 0"], None),
        ("a_T <= 1e6", ["T in N", "a_1 = 0", "a_{t+1} <= a_t + 1"], None),
        ("sum(1/t, t, 1, T) <= 100", ["T in N"], None),
        ("((a - 7/3)^2 n + 1)/((a - 7/3)^2 n + 2) > 0.9", ["a > 0"], "n"),
        ("1/((a - 7/3)^2 n + 1) = o(1)", ["a > 0"], "n"),
        ("n sin(n)^2 >= 1", [], "n"),
        ("<x, y>^2 >= 1e-40 ||x||^2 ||y||^2", ["x, y in R^d"], None),
    ],
)
def test_what_is_false_only_in_a_corner_is_not_proved(statement, given, for_large):
    assert settle(statement, given, for_large=for_large).outcome != "proved"


@pytest.mark.parametrize(
    ("statement", "given", "message"),
    [
        ("h(p) <= 1/10", ["h(t) = -t log(t)", "h(0) = 0"], "already defined"),
        ("a b <= e a^2 + b^2/4", ["e > 0"], "are the constants"),
        ("xy <= (x^2 + y^2)/2", [], "Write x y"),
        ("a/b c <= 1", [], r"a/\(b c\)"),
        ("x <= 1", ["x in R^d"], "Compare its norm"),
        ("n = O(n^2)", [], "for_large"),
        ("exp(exp(exp(exp(100)))) >= 1", [], "too large"),
    ],
)
def test_what_could_be_misread_is_refused_with_its_mend(statement, given, message):
    with pytest.raises(InputError, match=message):
        settle(statement, given)


def test_a_chain_names_the_link_that_fails():
    settled = settle("0 <= (x - 1)^2 = x^2 - 2 x + 1 <= x^2")
    assert (settled.outcome, settled.link) == ("refuted", "x^2 - 2 x + 1 <= x^2")


def test_ctrl_c_stops_the_prover():
    statement = "x^7 + y^7 + z^7 + w^7 >= x^4 y^3 + y^4 z^3 + z^4 w^3 + w^4 x^3"
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
    try:
        with pytest.raises(KeyboardInterrupt):
            all(settle(statement, ["x, y, z, w > 0"]) for _ in range(20))
    finally:
        signal.signal(signal.SIGINT, before)


MACROS = r"""
from theory import Paper, claim, step_claims

PAPER = Paper("mine", title="Mine",
              macros=r"\newcommand{\norm}[1]{\left\|#1\right\|} \def\lr{\eta}")
test_steps = step_claims("mine.steps")

@claim("mine.lemma-1", statement="A square is not negative.")
def test_lemma(evidence):
    evidence.prove(r"\norm{x - y}^2 \ge 0", given=[r"x, y \in \mathbb{R}^d"])
"""


def test_a_papers_macros_are_expanded_in_statements_and_in_its_scenario(python, tmp_path):
    (tmp_path / "test_mine.py").write_text(MACROS)
    (tmp_path / "scenario.toml").write_text(
        "[mine.assumptions]\nA1 = '\\lr \\ll 1/d'\n[mine.steps]\nsmall = '\\lr^2 d \\ll 1'\n"
    )
    assert python("-m", "theory", "verify", ".", "--workers", "1").status == 0
    results = read_results(tmp_path / "reports/results.json")
    lemma, step = results.claims
    assert (lemma.proved, step.proved) == (True, True)
    assert any("||x - y||^2 >= 0" in each for each in lemma.notes)
    assert results.papers["mine"].audit
