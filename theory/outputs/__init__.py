"""The one rule of every command that writes: replace only what we wrote and nobody has edited."""

import os
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from theory._files import read_bytes, replacing
from theory.errors import InputError
from theory.outputs import seals
from theory.outputs.earlier import is_of_an_earlier_release


def check(*paths: Path) -> None:
    """Raise `InputError` unless each may be written. Call it before the work."""
    for path in paths:
        _check_folder(path.parent)
        if not os.path.lexists(path):
            continue
        if not path.is_file():
            kind = "a folder" if path.is_dir() else "no plain file"
            raise InputError(f"{path}: is {kind}. Name a file.")
        content = read_bytes(path)
        is_intact = seals.is_intact(content, path)
        if is_intact is None and (not content or is_of_an_earlier_release(content, path)):
            continue
        if not is_intact:
            why = "is not Lemmacheck's" if is_intact is None else "was edited after it was written"
            raise InputError(
                f"{path}: {why}, and is left as it is. Move it away, or choose another place."
            )


class Output(NamedTuple):
    path: Path
    format: seals.Format
    content: str | bytes


def write(*outputs: Output) -> None:
    """All are whole on the disk before any replaces what was there. A link is written through."""
    check(*(each.path for each in outputs))
    with ExitStack() as stack:
        for path, format, content in outputs:
            data = content.encode() if isinstance(content, str) else content
            for file, sealed in seals.sealed(data, format, path).items():
                target = file.resolve() if file.is_symlink() else file
                stack.enter_context(replacing(target)).write_bytes(sealed)


def _check_folder(folder: Path) -> None:
    nearest = next(each for each in (folder, *folder.absolute().parents) if each.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        why = "is read-only" if nearest.is_dir() else "is not a folder"
        raise InputError(f"{nearest}: {why}, so it cannot be written to. Choose another place.")
