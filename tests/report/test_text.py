import math
import re
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from theory.report.maths import mathml
from theory.report.text import beside, listed, number, power_of_d, prose, relation, setting
from theory.report.values import measurement


def parsed(html):
    return ElementTree.fromstring(
        f"<p>{html}</p>".replace("<wbr>", "").replace("&ApplyFunction;", "")
    )


def shown(html):
    return "".join(parsed(html).itertext())


def test_maths_stands_between_dollars():
    html = prose(r"If ($\alpha \le 1$), stop.")
    assert shown(html) == "If (α≤1), stop."
    assert "".join(parsed(html).find("span/math").itertext()) == "α≤1"


@pytest.mark.parametrize("text", ["It costs $5 or $6.", "$HOME and $PATH", "a lone $", "a < b & c"])
def test_other_dollars_and_signs_stay_as_typed(text):
    assert shown(prose(text)) == text
    assert "<math" not in prose(text)


@pytest.mark.parametrize(
    "latex",
    [r"\frac{1", r"\frac{1}", r"\nosuchmacro x", "x^", r"\left(", r"\def\a{\a\a}\a", "x" * 6000],
)
def test_bad_latex_is_shown_as_typed(latex):
    assert shown(prose(f"So ${latex}$ holds")) == f"So ${latex}$ holds"


def test_text_inside_maths_stays_text():
    html = prose(r"$\text{</math><img src=x onerror=alert(1)>} < 1$")
    assert "</math><img src=x onerror=alert(1)>" in shown(html).replace("\xa0", " ")
    assert parsed(html).find(".//img") is None


_WORDS = r"""
    x 1 { } ^ _ & \\ < > ' ( ) | $ \frac \sqrt \left( \right) \text{<b>} \hat \mathbb \log
    \href{#u}{x} \style{color:red}{x} \class{holds}{x} \color{red} \hspace{900em}
    \unicode{D800} \unicode{3C} \rule{9em}{9em} \begin{aligned} \end{aligned}
"""


@given(st.lists(st.sampled_from(_WORDS.split()), max_size=8))
def test_any_formula_gives_harmless_markup(words):
    tree = parsed(prose(f"${' '.join(words)}$"))
    for node in tree.findall(".//math//*"):
        assert node.tag.startswith("m")
        assert not {"href", "id", "class", "mathcolor", "mathbackground"} & node.attrib.keys()
        assert "color" not in node.get("style", "")
        assert node.get("width") != "900em"


def test_a_long_formula_may_break_after_its_relations():
    assert [shown(piece) for piece in mathml("f(x,y) = g(x,y) < 1")] == ["f(x,y)=", "g(x,y)<", "1"]
    assert len(mathml("k = 1")) == 1


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"\operatorname*{arg\,min}_x", "argminx"),
        (r"\mathbb R + \mathcal L + {\cal L} + \mathscr{F}", "ℝ+ℒ+ℒ+ℱ"),
        (r"\mathbbm{1} \mathds 1 \boldsymbol\mu", "𝟙𝟙𝝁"),
        (r"a \not= B \setminus C", "a≠B∖C"),
        (r"\nicefrac{1}{2} \boxed{y} \label{a}", "1/2y"),
        (r"\text{if $0<z$, else \(y\)}", "if0<z,elsey"),
        (r"\sum_{\substack{i \\ j}}", "∑ij"),
        (r"x \textcolor{red}{y} \tag{3}", "xy(3)"),
        (r"\operatorname*{\mathbb{E}}_x y", "𝔼xy"),
        (r"\begin{alignat}{2} a &= b \end{alignat}", "a=b"),
        (r"\begin{psmallmatrix} a \\ b \end{psmallmatrix}", "(ab)"),
        (r"\smash[b]{x} \hspace*{1em} \color[rgb]{1,0,0} y \tag*{A}", "xyA"),
    ],
)
def test_what_authors_write_in_a_formula(latex, text):
    assert re.sub("[\\s\u2061\ufe00\ufe01]", "", shown(prose(f"${latex}$"))) == text


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (r"\(x\) and $y $", "x and y"),
        (r"Lemma~\ref{a} and \eqref{eq:b}\label{c}", "Lemma\xa0a and (eq:b)"),
        (r"5\% or 5% of $x$, a_b & {c}", "5% or 5% of x, a_b & {c}"),
        (r"Erd\H{o}s, \S 2, pages 3--4, --flag, ``so''", "Erdős, § 2, pages 3–4, --flag, “so”"),
    ],
)
def test_what_authors_write_in_text(source, text):
    assert shown(prose(source)) == text
    assert "unset" not in prose(source)


def test_emphasis_reaches_over_maths():
    assert [
        shown(each) for each in re.findall("<em>.*?</em>", prose(r"a \emph{b $c$} {\em d}"))
    ] == ["b ", "c", "d"]


@pytest.mark.parametrize(
    "source",
    [
        r"$$x$$",
        r"\[x\]",
        r"\begin{equation}x\label{a}\end{equation}",
        r"\begin{align*}x\nonumber\end{align*}",
        r"\begin{equation*}\begin{split}x\end{split}\end{equation*}",
        r"\begin{eqnarray}x\end{eqnarray}",
    ],
)
def test_a_display_is_a_block_with_no_number_of_our_own(source):
    (formula,) = parsed(prose(source)).iter("math")
    assert (formula.get("display"), "".join(formula.itertext())) == ("block", "x")


def test_aligned_becomes_a_table():
    (html,) = mathml(r"\begin{aligned} a &= b \\ c &= d \end{aligned}")
    assert len(parsed(html).findall(".//mtr")) == 2


def test_a_relation_is_typeset_or_left_as_typed():
    assert shown(relation("sigma_0 = o(1)")) == "σ0≪1"
    assert relation("<b> is no relation") == "&lt;b&gt; is no relation"


def test_settings_get_symbols_and_powers():
    assert setting("sigma_0 = d^(-1/4) at 2.5e+40").replace("\xa0", " ") == (
        "σ<sub>0</sub> = d<sup>−1/4</sup> at 2.5×10<sup>40</sup>"
    )
    assert setting("alpha-small, betas, alpha_bounded") == "alpha-small, betas, alpha_bounded"
    assert power_of_d("0") == "1"
    assert power_of_d("1/62", "-1") == "d<sup>1/62</sup> (log d)<sup>−1</sup>"


@pytest.mark.parametrize(
    ("value", "html"),
    [
        (0, "0"),
        (-0.25, "−0.25"),
        (12345.6, "12,346"),
        (1e200, "10<sup>200</sup>"),
        (-3.14159e-7, "−3.14×10<sup>−7</sup>"),
        (math.inf, "∞"),
        (None, "–"),
    ],
)
def test_numbers(value, html):
    assert number(value) == html


@given(st.floats(allow_nan=False), st.integers(1, 10**15))
def test_different_numbers_never_look_alike(value, steps):
    other = math.nextafter(value + value / steps, 0)
    assert value == other or beside(value, other) != beside(other, value)


def test_lists_of_names():
    assert [listed("ABC"[:n]) for n in range(4)] == ["", "A", "A and B", "A, B and C"]


def test_like_records_become_a_table():
    html = measurement({"erm": {"rare": 0.5, "ok": False}, "cutmix": {"rare": 1, "ok": True}})
    rows = [[cell.text for cell in row] for row in parsed(html).iter("tr")]
    assert rows == [[None, "rare", "ok"], ["erm", "0.5", "no"], ["cutmix", "1", "yes"]]


def test_a_long_measurement_says_what_is_left_out():
    assert shown(measurement(list(range(1000)))).endswith("39 and 960 more in results.json")
    assert shown(measurement([10**400, [[[["deep"]]]]])) == '10400, (([["deep"]]))'
