"""`lemmacheck proofread`, on manuscripts as they are typed."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from theory.manuscripts.source import read_source
from theory.proofreading.page import render
from theory.proofreading.run import proofread

EXAMPLE = Path(__file__).parents[2] / "examples/proofread/descent.tex"
SLIP = r"(a+b)^2 = a^2 + ab + b^2"


@pytest.fixture
def links(lemmacheck):
    def of(text, **files):
        for name, content in {"main.tex": text, **files}.items():
            Path(name).write_text(content, encoding="utf-8")
        finished = lemmacheck("proofread", "main.tex", "--json")
        assert finished.status == 0, finished.err
        return [(e["file"], e["line"], e["outcome"]) for e in json.loads(finished.out)["links"]]

    return of


def test_the_example(lemmacheck):
    finished = lemmacheck("proofread", EXAMPLE, "--strict")
    *messages, tally, _ = finished.out.splitlines()
    assert [each.split(": ")[:2] for each in messages] == [
        [f"{EXAMPLE}:{line}", "suspect"] for line in (32, 33, 38)
    ]
    assert (finished.status, tally) == (1, "8 links: 4 confirmed, 3 suspect, 1 open, 0 unread.")
    page = Path("reports/proofread/index.html").read_text(encoding="utf-8")
    assert ("Proof of Theorem 2" in page, 'class="unset"' in page) == (True, False)


def test_a_link_is_on_the_line_of_its_sign(links):
    main = "\\def\\eq#1{\\begin{align}#1\\end{align}}\n% a comment\n\\input{part}"
    part = "\\eq{ (a+b)^2\n  &= (a+b) % why\n  (a+b) \\\\\n\\iffalse\n\\fi &\\overset{(i)}{=}\n 1 }"
    assert links(main, **{"part.tex": part}) == [
        ("part.tex", 2, "confirmed"),
        ("part.tex", 5, "open"),
    ]


@pytest.mark.parametrize(
    "display",
    [
        "$$ A = B = C $$",
        r"\begin{eqnarray*} A & = & B \nonumber \\[2pt] & = & C. \end{eqnarray*}",
        r"\begin{alignat}{2} A &= B &&\quad\text{by (1), as $x = 1$} \\ &= C, \end{alignat}",
        r"\begin{equation}\begin{split} &A \\ &\quad = B \tag{*} \\ &= C \end{split}\end{equation}",
        r"\begin{multline} A = B = \\ = a^2 + \\ + 2ab + b^2 \qquad \forall a \ge 0 \end{multline}",
    ],
)
def test_layouts(links, display):
    sides = {"A": "(a+b)^2", "B": r"\Big(a+b\Big)\cdot\left(b+a\right)", "C": "a^2+2ab+b^2"}
    text = display.translate(str.maketrans(sides))
    assert [outcome for *_, outcome in links(text)] == ["confirmed"] * 2


@pytest.mark.parametrize(
    ("text", "outcome"),
    [
        (f"\\[ {SLIP} \\]", "suspect"),
        (f"\\[ {SLIP} % lemmacheck: ignore\n\\]", "open"),
        (f"% Lemmacheck: dismiss, it is mod 1\n\\[\n\n{SLIP} \\]", "open"),
        (f"% lemmacheck: ignore\nText.\n\\[ {SLIP} \\]", "suspect"),
        ("% lemmacheck: assume 0 < eta <= 1\n\\[ \\eta^2 \\le \\eta \\]", "confirmed"),
        ("\\[ g(x+y) \\le (g(2x) + g(2y))/2 \\] % lemmacheck: g is convex", "confirmed"),
    ],
)
def test_comments(links, text, outcome):
    assert [each[2] for each in links(text)] == [outcome]


def test_a_comment_that_says_nothing_is_named(lemmacheck):
    Path("main.tex").write_text("\n% lemmacheck: trust me")
    assert "main.tex:2: this comment" in lemmacheck("proofread", "main.tex").err


def test_a_users_own_page_is_kept(lemmacheck):
    (page := Path("index.html")).write_text("mine")
    assert (lemmacheck("proofread", EXAMPLE, "--out", ".").status, page.read_text()) == (2, "mine")


def test_the_manuscript_stays_text(links):
    links(r"\title{<script>x</script>}\begin{proof}<img src=x>\[ a \text{<b>} = a \]\end{proof}")
    page = Path("reports/proofread/index.html").read_text(encoding="utf-8")
    assert "<img" not in page
    assert page.count("<script>") == 1


PIECES = [
    r"a",
    r"b",
    r"2",
    r"0",
    r"x_t",
    r"x_{t+1}",
    r"f(",
    r")",
    r"(",
    r"[",
    r"]",
    r"{",
    r"}",
    r"^",
    r"_",
    r"+",
    r"-",
    r"/",
    r"=",
    r"\le",
    r",",
    r".",
    r"|",
    r"\|",
    r"\frac",
    r"\sqrt",
    r"\sum_{i=1}^n",
    r"\\",
    r"&",
    r"\mathbb{E}",
    r"\Pr[",
    r"\nabla",
    r"\int_0^1",
    r"dx",
    r"\max",
    r"\left",
    r"\right",
    r"\langle",
    r"\rangle",
    r"^T",
    r"'",
    r"!",
    r"\log",
    r"\text{if}",
    r"\dots",
    r"\begin{cases}",
    r"\end{cases}",
    r"\over",
    r"\hat",
    r"$",
    r"\def",
    r"\iffalse",
    r"\fi",
    r"\binom",
    r"A^{-1}",
    r"\infty",
]


@given(pieces=st.lists(st.sampled_from(PIECES), max_size=14), other=st.sampled_from(PIECES))
def test_no_formula_stops_it(tmp_path_factory, pieces, other):
    path = tmp_path_factory.mktemp("tex") / "main.tex"
    path.write_text(f"\\[ a {other} = {' '.join(pieces)} \\le b \\]")
    assert "</html>" in render(proofread(path))
    assert read_source(path).place(0).line == 1
