"""The errata for a review."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from theory.report.errata import errata
from theory.results.reading import read_results
from theory.results.records import Scenario

NAME = r"50% & a_b \input{x} ^^5cinput{x} <b>*[l](u) σ₀ ≤ 日本 Ж #~$"
RELEASED = Path(__file__).parents[1] / "released/files/results-shipped.json"


@pytest.fixture
def awkward(everything, claim):
    statement = r"$\input{x}$ \input{x} $\text{^^5cinput{x}}$ "
    statement += r"$\mathbbm 1 σ <b \substack{a \\ b}$ \[\nicefrac12\] "
    odd = claim(
        "lemma-2.1",
        "refuted",
        statement=statement + NAME + "".join(map(chr, range(0x80, 0x2B00))),
        reproduce=f"run '`{NAME}`'",
    )
    scenario = Scenario(name=NAME, sections=everything.scenario.sections)
    return everything.model_copy(update={"scenario": scenario, "claims": [*everything.claims, odd]})


def test_each_has_its_statement_numbers_repair_and_command_gravest_first(everything):
    text = errata(everything, "markdown")
    assert re.findall(r"### \d\. (.*):", text) == [
        "Theorem 1",
        "Lemma 6",
        "Lemma 5",
        "Assumption 1 · steps.step-0",
        "Lemma 4",
    ]
    for part in (
        "theorem-1 says $",
        "n = d^0.3",
        "1e+300 at d = 1e+200",
        "Mended: $x \\lt  1$",
        "2 (norm) should be at most 1 (what the statement allows). At: d = 7.",
    ):
        assert part in text


def test_markdown_keeps_text_as_text(awkward):
    text = errata(awkward, "markdown")
    assert r"50% \& a\_b \\input{x} ^^5cinput{x} \<b\>\*\[l\](u)" in text
    assert "**To rerun the check.** `` run '`50%" in text


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not on PATH")
def test_latex_compiles_and_keeps_text_as_text(awkward, tmp_path):
    pdfium = pytest.importorskip("pypdfium2")
    (tmp_path / "x.tex").write_text("INTRUDER")
    for results in (read_results(RELEASED), awkward):
        (tmp_path / "errata.tex").write_text(errata(results, "latex"), encoding="ascii")
        command = ["pdflatex", "-halt-on-error", "-no-shell-escape", "errata.tex"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, stdin=subprocess.DEVNULL)
        assert done.returncode == 0, done.stdout[-800:]
    with pdfium.PdfDocument(tmp_path / "errata.pdf") as pdf:
        text = "".join(page.get_textpage().get_text_bounded() for page in pdf).replace(" ", "")
    assert r"50%&a_b\input{x}" in text
    assert "INTRUDER" not in text


def test_the_command_prints_them_or_writes_a_file(lemmacheck, tmp_path):
    printed = lemmacheck("report", RELEASED, "--format", "Markdown").out
    assert lemmacheck("report", RELEASED, "--format=markdown", "--out=review").status == 0
    assert (tmp_path / "review/errata.md").read_text(encoding="utf-8").startswith(printed)
    assert "lemmacheck verify" in printed
