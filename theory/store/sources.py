"""What a piece of work is made from: the installation, a paper's code, and its declared inputs."""

import glob
import hashlib
import os
import platform
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from stat import S_ISDIR, S_ISLNK, S_ISREG

from _lemmacheck import STARTED
from theory.store.code import OURS, Code, digest_of, loaded_files

# Python and Hypothesis write these beside the checks, whatever the checks do.
_LITTER = frozenset({"__pycache__", ".hypothesis"})


class Installation:
    """Python, the libraries' versions, and Lemmacheck's own files."""

    def __init__(self) -> None:
        self._files = [*_files_matching(OURS[0], ["."])]
        installed = (each for folder in sys.path for each in Path(folder).glob("*.*-info"))
        self._digest = digest(
            sys.version,
            platform.machine(),
            sorted({(each.name, each.stat().st_mtime_ns) for each in installed}),
            [(file, digest_of(file)) for file in self._files],
        )
        self._is_as_loaded = self.is_current()

    def key(self, call: bytes) -> str | None:
        """For a pickled call of our own code. None if that was edited while it was being loaded."""
        return self._digest if self._is_as_loaded else None

    def is_current(self) -> bool:
        return _are_older_than_the_process(self._files)


installation = cache(Installation)


class Sources:
    """Those of a paper that declares its `inputs`. To be made once its checks are imported."""

    def __init__(self, places: Iterable[Path], folder: Path, inputs: Sequence[str]) -> None:
        self._folder, self._inputs = folder, inputs
        self._code = Code.around([*places, *loaded_files()])
        self._data = self._matches()
        words = {word for each in self._code.modules.values() for word in each.words}
        self._digest = digest(
            installation().key(b""),
            Path.cwd(),
            [(file, target, digest_of(file)) for file, target in self._data],
            sorted((name, value) for name, value in os.environ.items() if name in words),
        )
        self._bytecode = {file: _older_bytecode(file) for file in self._code.modules}
        self._is_as_loaded = self.is_current()
        self._keys: dict[tuple[Path, ...], str | None] = {}

    def key(self, call: bytes) -> str | None:
        """For a pickled call, which names the modules of its function and of its arguments."""
        if (files := (*self._code.tests_named_in(call),)) not in self._keys:
            self._keys[files] = self.key_for(files)
        return self._keys[files]

    def key_for(self, files: Iterable[Path]) -> str | None:
        """For the code in these files. None if any was edited while it was being loaded."""
        code = (
            (file, self._code.modules[file].digest, self._bytecode[file])
            for file in self._code.needed_by(files)
        )
        return digest(self._digest, *code) if self._is_as_loaded else None

    def is_current(self) -> bool:
        """Whether the keys cover all the code that has run, and nothing was edited meanwhile."""
        return (
            installation().is_current()
            and loaded_files() <= self._code.modules.keys()
            and self._matches() == self._data
            and _are_older_than_the_process([*self._code.modules, *dict(self._data)])
        )

    def _matches(self) -> list[tuple[Path, Path]]:
        return [(file, file.resolve()) for file in _files_matching(self._folder, self._inputs)]


def portable_digest(files: Sequence[Path], places: Iterable[Path], data: Iterable[Path]) -> str:
    """Of the code that these files need, and of the data. It is the same on any machine."""
    needed = Code.around([*files, *places]).needed_by(files)
    return digest(sorted((file.name, digest_of(file)) for file in (*needed, *data)))


def inputs_in(folder: Path, globs: Sequence[str]) -> list[Path]:
    return [each for each in _files_matching(folder, globs) if each.is_file()]


def digest(*facts: object) -> str:
    return hashlib.sha256(repr(facts).encode(errors="backslashreplace")).hexdigest()


def _files_matching(folder: Path, globs: Sequence[str]) -> Iterator[Path]:
    """A folder that matches stands for itself and for all that is in it."""
    patterns = (os.path.expanduser(e) + end for e in globs for end in ("", "/**"))  # noqa: PTH111
    names = {
        name
        for each in patterns
        for name in glob.glob(each, root_dir=folder, recursive=True, include_hidden=True)  # noqa: PTH207
    }
    return (folder / name for name in sorted(names) if _LITTER.isdisjoint(Path(name).parts))


def _are_older_than_the_process(paths: Iterable[Path]) -> bool:
    """If not, what was read need not be what is there now. A pipe is never the same twice."""
    try:
        return all(map(_is_older_than_the_process, paths))
    except OSError:
        return False


def _older_bytecode(file: Path) -> list[str]:
    """Python runs it in the source's place if an edit has kept the source's size and date."""
    with suppress(OSError):
        cached = sorted(file.parent.glob(f"__pycache__/{glob.escape(file.stem)}.*.pyc"))
        return [digest_of(e) for e in cached if e.stat().st_mtime < file.stat().st_ctime]
    return []


def _is_older_than_the_process(path: Path) -> bool:
    """It is asked of every file for each result that is kept, so it mostly looks only once."""
    try:
        own = path.lstat()
        target = path.stat() if S_ISLNK(own.st_mode) else own
    except (FileNotFoundError, NotADirectoryError):
        return True
    is_old = max(own.st_ctime, target.st_ctime) < STARTED
    return S_ISDIR(target.st_mode) or (S_ISREG(target.st_mode) and is_old)
