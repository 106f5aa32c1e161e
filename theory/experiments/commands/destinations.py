"""Refuse a bad place for results before the training, not after it."""

import itertools
from collections.abc import Mapping
from pathlib import Path

from theory._files import check_writable
from theory.errors import InputError


def check(outputs: Mapping[str, Path], *, source: Path | None = None) -> None:
    """Each output, keyed by its option, must be writable and be no other file of the run."""
    files = {**({"the data": source} if source else {}), **outputs}
    for (one, first), (option, second) in itertools.combinations(files.items(), 2):
        linked = first.exists() and second.exists() and first.samefile(second)
        if linked or first.resolve() == second.resolve():
            raise InputError(f"{second}: {option} would overwrite {one}. Choose another name.")
    for option, path in outputs.items():
        if path.exists() and not path.is_file():
            kind = "a folder" if path.is_dir() else "a device or a pipe"
            raise InputError(f"{path}: is {kind}. Give {option} the name of a file.")
        check_writable(path.parent)
