"""Read text as people save it, and write files so that a failure loses nothing."""

import codecs
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from theory.errors import InputError

# UTF-32 comes first because its little-endian mark starts with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_text(path: Path) -> str:
    """Decode UTF-8, UTF-16, UTF-32 or Windows-1252, with any line endings."""
    try:
        raw = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}).") from None
    for encoding in _likely_encodings(raw):
        try:
            return raw.decode(encoding).replace("\r\n", "\n").replace("\r", "\n")
        except UnicodeDecodeError:
            continue
    raise InputError(f"{path}: is not text in a known encoding. Save it as UTF-8.")


def _likely_encodings(raw: bytes) -> list[str]:
    for mark, encoding in _MARKS:
        if raw.startswith(mark):
            return [encoding]
    start = raw[:64]
    if 8 * start.count(0) > len(start):  # Without a mark, UTF-16 shows in its many zero bytes.
        return ["utf-16-be" if raw.index(b"\0") % 2 == 0 else "utf-16-le"]
    return ["utf-8", "cp1252"]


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


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keep other runs of Lemmacheck from writing to the folder during the block."""
    from filelock import FileLock

    lock = FileLock(folder / ".lock")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except OSError as error:
        raise InputError(f"{folder}: cannot be written ({error.strerror}).") from None
    try:
        yield
    finally:
        lock.release()
