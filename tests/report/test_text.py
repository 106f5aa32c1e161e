import math
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from theory.report.maths import mathml
from theory.report.text import beside, listed, number, power_of_d, prose, relation, setting
from theory.report.values import measurement


def parsed(html):
    return ElementTree.fromstring(f"<p>{html}</p>".replace("<wbr>", ""))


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
    [r"\frac{1", r"\frac{1}", r"\nosuchmacro x", "x^", r"\left(", r"\def\a{\a\a}\a", "x" * 3000],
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
        assert not {"href", "style", "class", "mathcolor", "mathbackground"} & node.attrib.keys()
        assert node.get("width") != "900em"


def test_operators_are_spaced_as_tex_spaces_them():
    operators = parsed("".join(mathml(r"|x| - a \le -2 \log d_{i+1}"))).iter("mo")
    assert [(each.text, each.get("lspace"), each.get("rspace")) for each in operators] == [
        ("|", "0", "0"),
        ("|", "0", "0"),
        ("−", ".22em", ".22em"),
        ("≤", ".28em", ".28em"),
        ("−", "0", "0"),
        ("log", ".17em", ".17em"),
        ("+", "0", "0"),
    ]


def test_a_long_formula_may_break_after_its_relations():
    assert [shown(piece) for piece in mathml("f(x,y) = g(x,y) < 1")] == ["f(x,y)=", "g(x,y)<", "1"]
    assert len(mathml("k = 1")) == 1


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"\widetilde{O} \sim x^*", "O˜∼x∗"),
        (r"\big\|x\bigr\}", "‖x}"),
        (r"\arg\min_w", "argminw"),
        (r"\binom{P}{C}^2", "(PC)2"),
    ],
)
def test_what_the_converter_leaves_unfinished_is_set(latex, text):
    assert shown("".join(mathml(latex))) == text


def test_aligned_becomes_a_table():
    (html,) = mathml(r"\begin{aligned} a &= b \\ c &= d \end{aligned}")
    assert len(parsed(html).findall(".//mtr")) == 2


def test_bold_letters_are_characters_of_their_own():
    assert shown(prose(r"$\boldsymbol{\mu} \mathbb{1}$")) == "𝝁𝟙"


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
