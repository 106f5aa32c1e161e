import re
from contextlib import suppress
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from theory.errors import InputError
from theory.notation.grammar import MAX_LENGTH
from theory.notation.spelling import MAX_DEPTH
from theory.orders.expression import Order, log10_of
from theory.orders.family import Family
from theory.orders.linear import MAX_TERMS, clauses_of
from theory.orders.syntax.grammar import parse_expression, parse_relation
from theory.orders.syntax.latex import relation_as_latex


def meaning(text):
    return {str(a) for c in clauses_of("", *parse_relation(text).comparisons) for a in c.atoms}


@pytest.mark.parametrize(
    "text",
    [
        "sigma_d^2 * d << alpha**2 * n",
        "alpha^2 n >> sigma_d^2 d",
        "σ_d²d ≪ α²n",
        "σ_d² · d ≪ α² × n",
        "𝜎_d^2 𝑑 ≪ 𝛼^2⋅𝑛",
        "sigma_d^2 d = o(alpha^2 n)",
        "sigma_d^2 d ∈ o(alpha^2 n)",
        "sigma_d^2 d in o (alpha^2 n)",
        "sigma_d^2 d <= o(alpha^2 n)",
        "alpha^2 n = ω(sigma_d^2 d)",
        "alpha^2 n ≥ omega(sigma_d^2 d)",
        "3 sigma_d^2.0 d/2 << 1/2 alpha^+2 n",
        "[sigma_d √d]^2 / n << {alpha}^2",
        "sigma_d^2 d alpha^-2 n^(−1) << 1e-3",
        "sigma_d^2 d α⁻² n^{–1} << 1",
        r"$\sigma_{d}^{2} d \ll \alpha^2 \cdot n$",
        r"\frac{\sigma_d^2\,d}{n} = o\left(\alpha^2\right)",
        "sigma_d^2 d\n    << alpha^2 n",
    ],
)
def test_spellings_of_one_relation(text):
    assert meaning(text) == {"sigma_d^2 d << alpha^2 n"}


@pytest.mark.parametrize(
    ("signs", "meant"),
    [
        (["a <~ b", "a ≲ b", "a = O(b)", r"a \lesssim b", r"a \in \mathcal{O}(b)"], {"a <~ b"}),
        (["a >~ b", "a ≳ b", "a = Omega(b)", "a=Ω(b)", r"a \geq \Omega(b)"], {"b <~ a"}),
        (["a ~ b", "a ≍ b", "a = Theta(b)", "a = Θ(b)", r"a \asymp b"], {"a <~ b", "b <~ a"}),
    ],
)
def test_every_relation(signs, meant):
    assert [meaning(text) for text in signs] == [meant] * len(signs)


@pytest.mark.parametrize(
    ("text", "d", "log"),
    [
        ("d^0.42", "21/50", 0),
        ("d^(-1/3)", "-1/3", 0),
        ("d^(1/2 - 0.1)", "2/5", 0),
        (r"d^{-\frac{1}{3}}", "-1/3", 0),
        ("1/log(d)", 0, -1),
        ("log^2 d", 0, 2),
        ("Log(d)^2 ln d", 0, 3),
        (r"\sqrt{d \log d}", "1/2", "1/2"),
        ("sqrt d log d", "1/2", 1),
        ("√log(d)", 0, "1/2"),
        ("sqrt(d)^3", "3/2", 0),
        ("d/log(d)/d^2", -1, -1),
        ("1/d * log(d)", -1, 1),
        ("d + d log(d) + 7", 1, 1),
        ("1/(d + 1)", -1, 0),
        ("min{d, log(d), d^2}", 0, 1),
        ("MAX(d, 1)^-1", -1, 0),
        ("d ∨ d^2 log(d)", 2, 1),
        (r"d \wedge 1", 0, 0),
    ],
)
def test_orders(text, d, log):
    assert Family({}).order(text) == Order(Fraction(d), Fraction(log))


def test_constants_count_in_finite_values():
    size = log10_of(parse_expression("(2 + 3) d / 4 + min(d, 7)"), {"d": 2})
    assert 10**size == pytest.approx(132)


@pytest.mark.parametrize(
    ("marked", "says"),
    [
        ("n ‸< d", "Compare with <<"),
        ("n ‸<= d", "Compare with <<"),
        ("d ‸>= C n", 'put C = "large"'),
        ("d ‸= n^2", "defines one symbol"),
        ("a <~ ‸b, c <~ d", "Give each a line"),
        ("a >= b ‸o(1)", "one notation"),
        ("a ‸= b + O(c)", "defines one symbol"),
        ("n << d^‸q", "put q = 3"),
        ("n d‸", "ends too soon"),
        ("‸", "ends too soon"),
        ("n << (d‸", "still open"),
        ("n ‸- 1 << d", "A difference"),
        ("n << 2^‸d", "A power is a number"),
        ("n << d^1‸/2", "ambiguous"),
        ("n << 1/2‸d", "ambiguous"),
        ("n‸/2 d << 1", "ambiguous"),
        ("n‸/a b << 1", "ambiguous"),
        ("n << log d‸^2", "ambiguous"),
        ("n << d^0‸,42", "decimals"),
        ("n << ‸sqr(d)", "Did you mean 'sqrt'"),
        ("n << ‸log2(d)", "Write log(d)"),
        ("n << ‸logd", "Write log(d)"),
        ("n << ‸exp (d)", "Only powers"),
        ("n << ‸Õ(d)", "one notation"),
        ("n >> ‸omega(1)", "one notation"),
        ("n <~ ‸Θ(d)", "one notation"),
        ("n << ‸0", "Zero"),
        ("n << d‸^1e9", "at most 1000"),
        ("n << d^(1/‸0)", "by zero"),
        ("n << ‸1e99999999", "too long"),
        (r"\alpha \ll ‸\bta", "Did you mean 'beta'"),
        (r"\alpha \ll \beta ‸? 2", "Did not expect '?'"),
        ("‸\rho << 1", "single quotes"),
        ("n ‸\theta << 1", "single quotes"),
        ("‸__import__('os') << 1", "Did not expect"),
    ],
)
def test_a_slip_gets_a_caret_under_it(marked, says):
    with pytest.raises(InputError, match=re.escape(says)) as slip:
        parse_relation(marked.replace("‸", ""))
    assert str(slip.value).split("\n")[-1] == "    " + " " * marked.index("‸") + "^"


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("n " * MAX_LENGTH, MAX_LENGTH),
        ("(" * 100 + "n" + ")" * 100, MAX_DEPTH),
        (" ".join(f"(a{k} + b{k})" for k in range(30)), MAX_TERMS),
    ],
    ids=["long", "deep", "wide"],
)
def test_what_is_huge_is_refused(text, limit):
    with pytest.raises(InputError, match=str(limit)):
        parse_relation(f"{text} << 1")


_PIECES = (
    *"dnς₀20e²⁻(){}[,^/*+-~=√∨ \\$\n𝟐𝛁",
    *("σ_0", ".5", "1e9", "**", "<<", "= o(", "O(", "= Θ(", "log", "max", "sqrt", "in ", "^(1/"),
    *(r"\frac", r"\ll", "_{"),
)


@settings(max_examples=300)
@given(st.text(max_size=20) | st.lists(st.sampled_from(_PIECES), max_size=9).map("".join))
def test_random_text_is_accepted_or_gets_a_clear_error(text):
    for line in (text, f"{text} << d", f"n = O({text})"):
        try:
            relation = parse_relation(line)
        except InputError as error:
            problem, shown, caret = str(error).split("\n")
            assert problem
            assert len(caret) <= len(shown) + 1
        else:
            assert relation_as_latex(relation)
    with suppress(InputError):
        parse_expression(text)


@given(st.builds(Order, *[st.fractions(-9, 9, max_denominator=1000)] * 2))
def test_an_order_reads_back_as_it_is_written(order):
    assert Family({}).order(str(order)) == order
