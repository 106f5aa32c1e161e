"""Recognise the files of 776c393 and before, which have no seal."""

import io
import json
import re
import struct
import zipfile
from contextlib import suppress
from pathlib import Path

_JSON_KEYS = (
    "format scenario seed profile versions partial experiments paths papers claims "
    "changes warnings",
    "format preset data seed seeds reduction recipes results",
)
_OPENINGS = (
    rb'\s*<!doctype html>\n<html lang="en">\n<head>\n(<meta [^\n]*\n){3}<title>Lemmacheck: ',
    rb"# Errata\n\nChecked by Lemmacheck under the scenario ",
    rb"\\documentclass{article}\n(\\[^\n]*\n){9}\nChecked by Lemmacheck under the scenario ",
    rb"# Proposed by `lemmacheck repair`, which may write this file again\.\n",
    rb"row,label,fslt,ssft,forgotten,suspicion,learned(,[^\n]*suggested,kind|,suggested,kind)?\n",
)
_CREATORS = (b"lemmacheck sweep", b"lemmacheck forget")
# Of the pictures that name no creator, those of `train` and of 6a77d16's `forget`, in inches.
_SIZES = ((4.8, 3.6), (7, 5.2))
_DPI = 150
_FIGURES = ("figure.png", "examples.png", "grid.png")


def is_of_an_earlier_release(content: bytes, path: Path) -> bool:
    if b"Matplotlib" in content and content.startswith((b"\x89PNG", b"%PDF", b"<?xml")):
        return _is_our_picture(content, path)
    text = content.replace(b"\r\n", b"\n")
    return any(re.match(e, text) for e in _OPENINGS) or _is_our_json(text) or _is_our_npz(content)


def _is_our_picture(content: bytes, path: Path) -> bool:
    marks = [*_CREATORS]
    for width, height in _SIZES:
        marks.append(f"0 0 {72 * width:g} {72 * height:g}".encode())
        if b"pHYs" + struct.pack(">I", round(_DPI / 0.0254)) in content:
            marks.append(b"IHDR" + struct.pack(">II", round(_DPI * width), round(_DPI * height)))
    summary = path.with_name("summary.json")
    is_an_experiments = (
        path.name in _FIGURES and summary.is_file() and _is_our_json(summary.read_bytes())
    )
    return is_an_experiments or any(each in content for each in marks)


def _is_our_json(content: bytes) -> bool:
    with suppress(ValueError, RecursionError, AttributeError):
        keys = json.loads(content).keys()
        return any({*e.split()[:5]} <= keys <= {*e.split()} for e in _JSON_KEYS)
    return False


def _is_our_npz(content: bytes) -> bool:
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(io.BytesIO(content)) as archive:
        return archive.namelist() == ["X.npy", "y.npy", "W0.npy", "W.npy"]
    return False
