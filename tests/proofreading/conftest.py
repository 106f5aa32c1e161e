import pytest

from theory.manuscripts.source import read_source
from theory.proofreading.decision import decide
from theory.proofreading.links import Manuscript


@pytest.fixture
def findings(tmp_path):
    """Of a proof, with what is said before it."""

    def of(proof, before="", *, proves=False):
        text = f"\\begin{{document}}{before}\n\\begin{{proof}}{proof}\\end{{proof}}"
        (path := tmp_path / "paper.tex").write_text(text, encoding="utf-8")
        chains = Manuscript(read_source(path)).steps()
        return [each for steps in chains for each in decide(steps, proves=proves)]

    return of
