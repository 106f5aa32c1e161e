"""The manual's commands and code, run as a reader would."""

import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]


def save(folder, block):
    """A block starts with its file. One that goes `in` a file replaces a heading or the last
    test."""
    comment, _, text = block.partition("\n")
    path = folder / comment.split()[-1]
    if comment.startswith("# in ") and path.suffix == ".toml":
        text = path.read_text().replace(text.partition("\n")[0], text)
    elif comment.startswith("# in "):
        text = path.read_text().rpartition("@claim(")[0] + text
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, encoding="utf-8")


@pytest.mark.parametrize("page", ["README.md", "docs/your-paper.md", "docs/recipes.md"])
def test_a_page_leads_where_it_says(python, tmp_path, page):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    blocks = re.findall(r"```(\w+)\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    for language, block in blocks:
        if language == "sh":  # CI runs these itself.
            for command in re.findall(r"^.*?(?= +#)", block, re.MULTILINE):
                assert f"\n{command}" in (ROOT / ".ci/run").read_text()
        elif language != "console":
            save(tmp_path, block)
        for session in block.split("$ lemmacheck ")[1:] * (language == "console"):
            command, *lines = session.splitlines()
            done = python("-m", "theory", *shlex.split(command))
            for line in lines:
                assert re.search(".*".join(map(re.escape, line.split("…"))), done.out), done


def test_every_link_has_its_target():
    for page in PAGES:
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            target = page.parent / file if file else page
            assert target.exists(), (page.name, file)
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
                slugs = [re.sub(r"[^\w -]", "", e).lower().replace(" ", "-") for e in headings]
                assert anchor in slugs, (page.name, file, anchor)
