"""`lemmacheck new`."""

import re
import shlex
import shutil
from pathlib import Path
from typing import Annotated

import typer

from theory._files import read_text, write_text
from theory._terminal import warn
from theory.errors import InputError

_TEMPLATES = Path(__file__).parent.parent / "templates" / "paper"
# A scenario file has keys of these names where a paper's section would go.
_RESERVED = ("name", "extends", "parameters", "family", "assumptions", "steps", "constants")


def command(
    folder: Annotated[
        Path, typer.Argument(metavar="NAME", help="The new folder. Its name starts the claim ids.")
    ],
    source: Annotated[
        Path | None,
        typer.Option("--from", metavar="PAPER.tex", help="Draft the claims from this source."),
    ] = None,
) -> None:
    """Start the checks of a paper of your own."""
    from theory.drafting.draft import draft

    _check_name(folder)
    drafted = draft(folder.name, source) if source else None
    templates = _TEMPLATES.glob("*.in")
    files = (
        drafted.files
        if drafted
        else {e.stem: read_text(e).replace("{{name}}", folder.name) for e in templates}
    )
    try:
        folder.mkdir(parents=True)
    except OSError as error:
        if isinstance(error, FileExistsError) and error.filename == str(folder):
            raise InputError(f"{folder}: already exists. Choose another name.") from None
        raise InputError(f"{folder}: cannot be made ({error.strerror}).") from None
    try:
        for name, text in files.items():
            write_text(folder / name, text)
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    if drafted:
        warn(drafted.warnings)
        print(drafted.summary)
    print(f"Wrote {folder / 'test_claims.py'} and {folder / 'scenario.toml'}. Next:")
    print(f"    lemmacheck verify {shlex.quote(str(folder))} --controls")


def _check_name(folder: Path) -> None:
    from theory.scenarios.papers import installed_papers

    name = folder.name
    if not re.fullmatch(r"[a-z][a-z0-9_-]*", name):
        mended = re.sub(r"^[^a-z]+", "", re.sub(r"[^a-z0-9_-]+", "-", name.lower())).rstrip("-")
        raise InputError(
            f"{name or str(folder)!r} cannot name a paper. Start with a lower-case letter, and go "
            f"on with lower-case letters, digits, - and _, as in {mended or 'my-paper'!r}."
        )
    if name in _RESERVED:
        raise InputError(f"{name!r} is a key of scenario files. Try '{name}-paper'.")
    if name in installed_papers():
        raise InputError(f"{name!r} names an installed paper. Try 'my-{name}'.")
