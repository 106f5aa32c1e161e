from theory.report.macros import typesetting_warnings, with_macros
from theory.results.records import PaperInfo

PREAMBLE = r"""
\usepackage{amsmath} % \newcommand{\no}{1}
\newcommand{\R}{\mathbb{R}}
\newcommand{\norm}[2][2]{\|#2\|_{#1}}
\DeclareMathOperator*{\best}{best}
\def\ours{Cutout}
"""


def test_a_papers_macros_are_used_and_the_rest_is_named_once(claim, results):
    run = results(
        claim("lemma-1", statement=r"\ours\ has $\best_{x \in \R} \norm{x}$."),
        claim("lemma-2", statement=r"$\no$ and $x$."),
        claim("lemma-3", notes=[r"$\no + 1$", r"$\frac{1$"]),
        papers={"toy": PaperInfo(title="T", macros=PREAMBLE)},
    )
    assert r"\mathbb{R}" in with_macros(run).claims[0].statement
    unknown, unpaired = typesetting_warnings(run)
    assert unknown.startswith(
        r'toy.lemma-2: $\no$ is shown as source. Unknown command "\no". Define'
    )
    assert unpaired.startswith("toy.lemma-3")


def test_a_macro_that_never_ends_is_shown_as_source(claim, results):
    paper = PaperInfo(title="T", macros=r"\def\a{\a\a}")
    assert (
        len([*typesetting_warnings(results(claim("l", statement=r"$\a$"), papers={"toy": paper}))])
        == 1
    )


def test_a_run_records_what_the_page_needs(lemmacheck, write_checks, tmp_path):
    write_checks(r"""
        import pytest
        from theory import Paper
        MACROS = r"\newcommand{\R}{\mathbb{R}}"
        PAPER = Paper("p", title="T", macros=MACROS, rules={"A0": "$m$ is even."})
        steps = step_claims("p.steps")

        @claim("p.theorem-3.1", statement=r"$x \in \R$, $\Q$.", main=True)
        @pytest.mark.parametrize("n", [2])
        def test_it(evidence, n):
            evidence.at_least(1, n, "x")
    """)
    own = '[p.family]\nn = "d^0.1"\n[p.assumptions]\nA1 = "n << sqrt(d)"\n'
    own += '[p.steps]\nfew = "n^3 << d"\n'
    (tmp_path / "demo/scenario.toml").write_text(own)
    (tmp_path / "weak.toml").write_text(own.replace("sqrt(d)", "d"))
    out = lemmacheck("verify", "demo", "--workers=0", "--scenario=weak.toml").out
    assert r"warning: p.theorem-3.1.2: $\Q$ is shown as source" in out
    page = (tmp_path / "reports/index.html").read_text(encoding="utf-8")
    for text in (
        "ℝ",
        "Theorem 3.1</a>",
        "refuted under the edited assumptions",
        "the first to be at least the second",
        "is even",
        "proposes</a> 1 more assumption, to mend 1 step",
    ):
        assert text in page
    assert "refuted as printed" not in page
