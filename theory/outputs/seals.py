"""A file's checksum, kept inside it so that it still tells after a copy, a commit or a clone."""

import hashlib
import re
import struct
import zlib
from pathlib import Path
from typing import Literal, get_args

from theory._files import read_bytes

_Inside = Literal["json", "html", "markdown", "svg", "latex", "pdf", "toml", "png"]
Format = _Inside | Literal["csv", "npz"]
"""The last two have no place for a remark. Their seals are hidden files beside them."""

_MARK = b"lemmacheck-sha256:"
_SEAL = re.compile(_MARK + rb"[0-9a-f]{64}")
# A seal goes last, or before these.
_CLOSINGS = {"json": b"\n}", "png": b"\0\0\0\0IEND"}


def sealed(content: bytes, format: Format, path: Path) -> dict[Path, bytes]:
    """The files to write."""
    seal = _seal_of(content)
    if format not in get_args(_Inside):
        return {path: content, _beside(path): seal + b"\n"}
    place = content.rindex(_CLOSINGS.get(format, b""))
    return {path: content[:place] + _remark(format, seal) + content[place:]}


def is_intact(content: bytes, path: Path) -> bool | None:
    """None if it has no seal."""
    for seal in _SEAL.findall(content)[-1:]:
        remarks = {_with_plain_ends(_remark(each, seal)) for each in get_args(_Inside)}
        return any(_seal_of(_with_plain_ends(content).replace(e, b"")) == seal for e in remarks)
    if _beside(path).exists():
        return read_bytes(_beside(path)).strip() == _seal_of(content)
    return None


def _remark(format: Format, seal: bytes) -> bytes:
    """The seal, in a form that every reader of the format passes over."""
    match format:
        case "png":
            chunk = b"tEXt" + (text := b"Checksum\0" + seal)
            return struct.pack(">I", len(text)) + chunk + struct.pack(">I", zlib.crc32(chunk))
        case "latex" | "pdf":
            return b"%% %s\n" % seal
        case "toml":
            return b"\n# %s\n" % seal
        case "json":
            return b',\n "checksum": "%s"' % seal
    return b"\n<!-- %s -->\n" % seal


def _seal_of(content: bytes) -> bytes:
    return _MARK + hashlib.sha256(_with_plain_ends(content)).hexdigest().encode()


def _with_plain_ends(content: bytes) -> bytes:
    """Git may change the ends of lines, which is no edit."""
    return re.sub(rb"\r+\n", b"\n", content) if b"\r" in content else content


def _beside(path: Path) -> Path:
    return path.with_name(f".{path.name}.lemmacheck")
