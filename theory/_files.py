"""Read text as people save it, and write files so that a failure loses nothing."""

import csv
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from theory.errors import InputError

DELIMITERS = ",;\t|"
_PICTURES = (".png", ".svg", ".pdf")
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "cp1252"),
    *("utf-16", "utf-16-le", "utf-16-be", "utf-32"),
)


def read_text(path: Path) -> str:
    return decode(read_bytes(path), path)


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}).") from None


def decode(data: bytes, source: Path) -> str:
    """With its line endings made `\\n`."""
    import chardet

    encoding = chardet.detect(
        data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS, no_match_encoding=None
    )["encoding"]
    if not encoding:
        raise InputError(f"{source}: is not text in a known encoding. Save it as UTF-8.")
    return data.decode(encoding).replace("\r\n", "\n").replace("\r", "\n")


def delimiter_of(sample: str) -> str:
    """What parts the cells of this piece of a CSV file. A lone cell gets a comma."""
    try:
        return csv.Sniffer().sniff(sample, DELIMITERS).delimiter
    except csv.Error:
        return ","


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch file that replaces `path` only once the block has finished."""
    scratch = path.parent / f".{uuid.uuid4().hex[:8]}.{path.name}"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield scratch
            with scratch.open("rb+") as written:
                os.fsync(written.fileno())
            scratch.replace(path)
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(
            f"{path}: cannot be written ({error.strerror}). What was there is unchanged."
        ) from None


def write_text(path: Path, text: str) -> None:
    """Write all of `text` or nothing."""
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="")


def check_picture_suffix(path: Path) -> None:
    if path.suffix.lower() not in _PICTURES:
        raise InputError(f"{path}: is no known kind of image. End it in {', '.join(_PICTURES)}.")


@contextmanager
def locked(path: Path, *, if_taken: str | None = None) -> Iterator[None]:
    """Hold a lock file during the block. Wait for it, unless there is an error to raise instead."""
    from filelock import FileLock, Timeout

    lock = FileLock(path, timeout=0 if if_taken else -1)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise InputError(if_taken) from None
    except OSError as error:
        raise InputError(f"{path.parent}: cannot be written ({error.strerror}).") from None
    try:
        yield
    finally:
        lock.release()
