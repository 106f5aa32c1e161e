import errno
import os
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from theory._files import decode, locked, read_text, replacing, write_text
from theory.errors import InputError


@pytest.fixture
def kept(tmp_path):
    """A file that has to come through the test unchanged, with nothing left beside it."""
    path = tmp_path / "kept.json"
    path.write_text("old")
    yield path
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


def test_text_comes_back_from_a_new_folder(tmp_path):
    write_text(tmp_path / "a" / "b.txt", "σ\r\n")
    assert read_text(tmp_path / "a" / "b.txt") == "σ\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@given(st.text("[]9 ,\n=aéßσ²…≤‖", max_size=30))
def test_short_text_is_never_misread(encoding, text):
    assert decode(text.encode(encoding), Path("short.txt")) == text


def test_a_full_disk_loses_nothing(kept, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match=r"kept\.json: cannot be written \(No space left"):
        write_text(kept, "new")


def test_an_interruption_loses_nothing(kept):
    def write_half():
        with replacing(kept) as scratch:
            scratch.write_text("ne")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write_half()


def test_a_file_is_no_folder(kept):
    with pytest.raises(InputError, match="cannot be written"):
        write_text(kept / "below", "new")
    with pytest.raises(InputError, match="cannot be written"), locked(kept / ".lock"):
        pass


def test_a_folder_is_no_file(tmp_path):
    with pytest.raises(InputError, match="cannot be read"):
        read_text(tmp_path)
