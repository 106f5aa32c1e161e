"""`lemmacheck new --from`, on manuscripts as authors write them."""

import json
import re
import runpy
import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest

from theory.claims.declaration import declared_by

THEOREM = r"\newtheorem{theorem}{Theorem}"
PREAMBLE = r"""
\documentclass{article}
\usepackage{amsthm,thm-restate,ours}
\newtheorem{thm}{Theorem}[section]
\newtheorem{lem}[thm]{Lemma}
\newtheorem{defn}[thm]{Definition}
\newtheorem{cond}[thm]{Condition}
\newtheorem*{thm*}{Theorem}
\newcommand{\norm}[1]{\|#1\|_2} % a norm
\newcommand{\be}{\begin{equation}}\newcommand{\ee}{\end{equation}}
\newcommand{\lemref}[1]{Lemma~\ref{#1}}
\title{Sums of $\R$eals}
"""
BODY = r"""
\begin{document}
\section{Introduction}
\section*{Thanks}
\section{Results}
\begin{defn}\label{def} A "sum" is 100\% of its parts. \end{defn}
\begin{cond}\label{cond} Let $d \geq Cn^2\log(nm/\delta)$, $\delta \in (0, 1)$, and
\be \norm{\mu} \gtrsim 1, \quad m = \tilde\Omega(n). \ee \end{cond}
% \begin{lem} Commented out. \end{lem}
\iffalse \begin{lem} \ifx a b \fi Hidden. \end{lem} \fi
\begin{restatable}[Main]{thm}{mainthm}\label{main} Under \cref{cond}, $x \in \R$. \end{restatable}
\begin{thm}\label{second} It says QUOTESso\QUOTES" \end{thm}
\appendix
\input{sections/proofs}
\input{../outside}
\end{document}
\begin{lem} After the end. \end{lem}
"""
PROOFS = r"""
\section{Tools}
\begin{lem}\label{a} \be\label{eq:a} a \le b \ee \end{lem}
\begin{proof} Plain. This serves \Cref{main}. \end{proof}
\begin{lem}\label{b} So is $b$. \end{lem}
\begin{lem}\label{c} And $c$. \end{lem}
\begin{proof}[Proof of Lemma~\ref{b}] By \eqref{eq:a} and \ref{def}. % not \ref{c}
\end{proof}
\section{Proofs}
\mainthm*
\begin{proof} By \cref{a,b}. \end{proof}
\begin{thm*}[Restatement of Theorem~\ref{second}] It says so. \end{thm*}
\begin{proof} By \lemref{c}. \end{proof}
\subsection{Proof of Lemma A.3}
It follows from \autoref{b}.
"""


@pytest.fixture
def drafted(lemmacheck, tmp_path):
    def run(text, **files):
        for name, content in {"main.tex": text, **files}.items():
            (path := tmp_path / "tex" / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_text(content, encoding="utf-8")
        finished = lemmacheck("new", "p", "--from", "tex/main.tex")
        assert finished.status == 0, finished.err
        namespace = runpy.run_path("p/test_claims.py")
        claims = filter(None, map(declared_by, namespace.values()))
        return finished, {each.id: each for each in claims if hasattr(each, "id")}, namespace

    return run


@pytest.fixture
def whole(drafted, tmp_path):
    (tmp_path / "outside.tex").write_text(r"\begin{lem} Secret. \end{lem}")
    files = {"sections/proofs.tex": PROOFS, "ours.sty": r"\def\R{\mathbb{R}}"}
    return drafted(PREAMBLE + BODY.replace("QUOTES", '"' * 3), **files)


def test_numbers_and_links(whole):
    finished, claims, _ = whole
    assert {id: (each.where, each.main, each.uses) for id, each in claims.items()} == {
        "p.theorem-2.3": ("Theorem 2.3 (Main)", True, ("p.lemma-a.1", "p.lemma-a.2")),
        "p.theorem-2.4": ("Theorem 2.4", True, ("p.lemma-a.3",)),
        "p.lemma-a.1": ("Lemma A.1", False, ()),
        "p.lemma-a.2": ("Lemma A.2", False, ("p.lemma-a.1",)),
        "p.lemma-a.3": ("Lemma A.3", False, ("p.lemma-a.2",)),
    }
    assert "../outside is not a file in the paper's folder" in finished.err
    assert "p.lemma-a.1 refers to p.theorem-2.3" in finished.err


def test_statements_and_macros_stay_text(whole):
    _, claims, namespace = whole
    assert claims["p.theorem-2.3"].statement == r"Under Condition 2.2, $x \in \R$."
    assert claims["p.theorem-2.4"].statement == r'It says """so\""""'
    assert r"\def\R{\mathbb{R}}" in namespace["PAPER"].macros


def test_the_conditions_that_parse_are_the_assumptions(whole, lemmacheck):
    section = tomllib.loads(text := Path("p/scenario.toml").read_text())["p"]
    assert section["constants"] == {"C": "large"}
    assert [each.replace(" ", "") for each in section["assumptions"].values()] == [
        r"d\geqCn^2\log(nm/\delta)",
        r"\|\mu\|_2\gtrsim1",
        r"m=\tilde\Omega(n)",
    ]
    assert r"# condition-2-2-2 = '\delta \in (0, 1)'" in text
    Path("p/scenario.toml").write_text(text + "orthogonal = 'n^2 <~ d'\n")
    audit = json.loads(lemmacheck("assumptions", "p", "--json").out)["p"]
    assert audit["steps"]["orthogonal"]["status"] == "implied"


def test_a_draft_is_verified_at_once(whole, lemmacheck, reported):
    assert lemmacheck("verify", "p", "--workers", 0).status == 0
    assert {(each["verdict"], each["reason"]) for each in reported().values()} == {
        ("inconclusive", "no check yet")
    }


@pytest.mark.parametrize(
    ("preamble", "ids"),
    [
        (THEOREM + r"\newtheorem{lemma}{Lemma}", "theorem-1 lemma-1 lemma-2"),
        (THEOREM + r"\newtheorem{lemma}[theorem]{Lemma}", "theorem-1 lemma-2 lemma-3"),
        (
            r"\declaretheorem[numberwithin=section]{theorem}\declaretheorem[sibling=theorem]{lemma}",
            "theorem-1.1 lemma-1.2 lemma-2.1",
        ),
        (
            THEOREM + r"\newtheorem{lemma}{Lemma}\numberwithin{lemma}{section}",
            "theorem-1 lemma-1.1 lemma-2.1",
        ),
        (
            r"\newaliascnt{lemma}{theorem}\newtheorem{lemma}[lemma]{Lemma}\setcounter{theorem}{4}",
            "theorem-5 lemma-6 lemma-7",
        ),
        (THEOREM + r"\renewcommand{\thetheorem}{\Roman{theorem}}", "theorem-i lemma-1 lemma-2"),
        ("", "theorem-1 lemma-1 lemma-2"),
    ],
)
def test_counters(drafted, preamble, ids):
    body = r"\section{A}\begin{theorem}a\end{theorem}\begin{lemma}b\end{lemma}"
    _, claims, _ = drafted(preamble + body + r"\section{B}\begin{lemma}c\end{lemma}")
    assert [*claims] == [f"p.{each}" for each in ids.split()]


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("No theorem here.", "has no theorem"),
        (r"\input{main}", "inside itself"),
        (None, "cannot be read"),
    ],
)
def test_a_bad_source_leaves_nothing_behind(lemmacheck, text, says):
    if text:
        Path("main.tex").write_text(text)
    finished = lemmacheck("new", "p", "--from", "main.tex")
    assert (finished.status, says in finished.err, Path("p").exists()) == (2, True, False)


LEMMAS = THEOREM + r"\newtheorem{lemma}[theorem]{Lemma}"
A, B = r"\begin{lemma}\label{a}a\end{lemma}", r"\begin{theorem}\label{b}b\end{theorem}"
MANUSCRIPTS = {
    "wrapped": (
        LEMMAS + r"\newenvironment{main}{\begin{center}\begin{theorem}}{\end{theorem}\end{center}}",
        A + r"\begin{main}[Big]\label{b}b\end{main}",
        ["Lemma 1", "Theorem 2 (Big)"],
    ),
    "nested": (
        LEMMAS + r"\newtheorem{example}[theorem]{Example}",
        rf"\begin{{example}}{A}\end{{example}}{B}",
        ["Lemma 2", "Theorem 3"],
    ),
    "a section in a macro": (
        r"\newtheorem{theorem}{Theorem}[section]\newcommand{\hd}[1]{\section{#1}}\def\h{\hd{x}}",
        r"\h\h " + B,
        ["Theorem 2.1"],
    ),
    "switches": (
        LEMMAS + r"\newif\iflong\longfalse\def\draft{1}",
        rf"\iflong{B}\else\ifnum\draft=1 {A}\fi\fi\longtrue\iflong{B}\else{A}\fi",
        ["Lemma 1", "Theorem 2"],
    ),
    "a number by hand": (
        THEOREM + r"\newenvironment{again}[1]{\renewcommand\thetheorem{#1}\theorem}{\endtheorem}",
        r"\begin{again}{7}\label{a}a\end{again}" + B,
        ["Theorem 7", "Theorem 2"],
    ),
}


def document(name):
    preamble, body, _ = MANUSCRIPTS[name]
    return rf"\documentclass{{article}}{preamble}\begin{{document}}{body}\end{{document}}"


@pytest.mark.parametrize("name", MANUSCRIPTS)
def test_statements_have_the_numbers_that_pdflatex_prints(drafted, name):
    _, claims, _ = drafted(document(name))
    assert [each.where for each in claims.values()] == MANUSCRIPTS[name][2]
    if shutil.which("pdflatex"):
        subprocess.run(
            ["pdflatex", "-halt-on-error", "main"], cwd="tex", capture_output=True, check=True
        )
        printed = re.findall(r"newlabel\{\w\}\{\{([\d.]+)", Path("tex/main.aux").read_text())
        assert printed == [each.where.split()[1] for each in claims.values()]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"\documentclass{colt2025}" + B + A, ["Theorem 1", "Lemma 2"]),
        (
            r"\newtcbtheorem[number within=section]{box}{Theorem}{}{th}\section{A}"
            r"\begin{box}{Rate}{r}x\end{box}",
            ["Theorem 1.1 (Rate)"],
        ),
        (r"\newmdtheoremenv[linewidth=1]{theorem}{Satz}" + B, ["Satz 1"]),
    ],
)
def test_classes_and_boxes(drafted, text, expected):
    assert [each.where for each in drafted(text)[1].values()] == expected


def test_the_aux_file_has_the_last_word(drafted):
    text = LEMMAS + A + r"\begin{theorem}c\end{theorem}"
    _, claims, _ = drafted(text, **{"main.aux": r"\newlabel{a}{{12}{3}}"})
    assert [each.where for each in claims.values()] == ["Lemma 12", "Theorem 13"]


def test_a_range_of_references_and_one_in_a_macro(drafted):
    lemmas = "".join(rf"\begin{{lemma}}\label{{l:{each}}}{each}\end{{lemma}}" for each in "wxyz")
    proof = r"\begin{proof}\crefrange{l:w}{l:y}, \see{z}\end{proof}"
    _, claims, _ = drafted(LEMMAS + r"\newcommand\see[1]{\ref{l:#1}}" + lemmas + B + proof)
    assert claims["p.theorem-5"].uses == tuple(f"p.lemma-{each}" for each in range(1, 5))


def test_providecommand_yields_to_what_is_there(drafted):
    macros = r"\newcommand{\D}{d}\providecommand{\D}{\sqrt{d}}"
    drafted(macros + r"\begin{assumption}$n \ll \D$\end{assumption}" + B)
    assert r"'n \ll d'" in Path("p/scenario.toml").read_text()


def test_what_looks_like_a_theorem_and_is_passed_over_is_named(drafted):
    finished, _, _ = drafted(B + r"\begin{fancythm}x\end{fancythm}\begin{algorithm}\end{algorithm}")
    assert "fancythm looks like a statement" in finished.err
    assert "algorithm" not in finished.err


@pytest.mark.parametrize(
    "macros",
    [r"\def\a{\label{x}\a}", r"\def\c#1{#1#1#1#1\label{x}}\def\a{" + r"\c{" * 15 + "x" + "}" * 16],
)
def test_a_macro_that_explodes_is_refused(lemmacheck, macros):
    Path("main.tex").write_text(macros + "\n" + r"\a" + B)
    finished = lemmacheck("new", "p", "--from", "main.tex")
    assert (finished.status, Path("p").exists()) == (2, False)
    assert "main.tex:2: the macro" in finished.err


def test_a_statement_that_is_read_whole_gets_a_check(drafted, lemmacheck, reported):
    statements = {
        r"For all $x \ge 0$, $\log(1 + x) \le x$.": "holds",
        r"For $x \ge 0$, \[ \log(1 + x) \ge x. \]": "refuted",
        r"Let $a, b$ be positive reals. Then $\sqrt{ab} \le (a + b)/2$.": "holds",
        r"For every integer $T \ge 1$ we have $\sum_{t=1}^T t = T (T + 1)/2$.": "holds",
        r"We have $\norm{x + y}^2 \le 2 \norm{x}^2 + 2 \norm{y}^2$.": "holds",
        r"Let $u \in (0,1)$. Then $\frac12 u^2 \le u$.": "holds",
        r"It holds that $z^2 \le z$.": "suspect",
        r"With high probability, $x^2 \ge x$.": "no check yet",
        r"$R \le 2 \sqrt{T}$.": "no check yet",
    }
    body = "".join(rf"\begin{{lemma}}{each}\end{{lemma}}" for each in statements)
    drafted(r"\newcommand\norm[1]{\|#1\|}\newtheorem{lemma}{Lemma}" + body)
    lemmacheck("verify", "p", "--workers", 0)
    found = [
        "suspect"
        if e["suspect"]
        else e["reason"]
        if e["verdict"] == "inconclusive"
        else e["verdict"]
        for e in reported().values()
    ]
    assert found == [*statements.values()]
    draft = Path("p/test_claims.py").read_text(encoding="utf-8")
    assert "# Its words say more than a formula does, from 'high' on." in draft
    assert "# It does not say what R stands for." in draft
