"""All of the user's code that some files and folders can import, found without running it."""

import ast
import hashlib
import os
import site
import sys
import sysconfig
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from importlib.machinery import all_suffixes
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Self

OURS = (Path(__file__).parents[1], Path(__file__).parents[2] / "_lemmacheck")

# Code that names one of these may compute what it imports.
_IMPORTERS = frozenset({"importlib", "pkgutil", "runpy", "__import__"})


@dataclass(frozen=True)
class Module:
    digest: str
    packages: frozenset[str] = frozenset()
    """The top-level names that it imports, in functions too."""
    words: frozenset[str] = frozenset()
    """Each name in its imports, and each of its strings."""


@dataclass(frozen=True)
class Code:
    modules: Mapping[Path, Module]

    @classmethod
    def around(cls, places: Iterable[Path]) -> Self:
        """The code in these files and folders, and what it imports from outside the libraries."""
        modules: dict[Path, Module] = {}
        packages: set[str] = set()
        pending = [*places]
        while pending:
            for file in _code_in(pending.pop()):
                if file not in modules:
                    modules[file] = module = _read(file)
                    pending += (e for name in module.packages - packages for e in _places_of(name))
                    packages |= module.packages
        return cls(modules)

    def needed_by(self, files: Iterable[Path]) -> list[Path]:
        """All of it, but for the test files that nothing in reach of these files names."""
        needed = self._common | (self.modules.keys() & set(files))
        latest = needed
        while latest := {each for file in latest for each in self._named[file]} - needed:
            needed = needed | latest
        return sorted(needed)

    def tests_named_in(self, content: bytes) -> list[Path]:
        return [file for file, name in self._tests.items() if os.fsencode(name) in content]

    @cached_property
    def _tests(self) -> dict[Path, str]:
        return {each: each.name.partition(".")[0] for each in self.modules if is_test_file(each)}

    @cached_property
    def _common(self) -> set[Path]:
        return self.modules.keys() - self._tests.keys()

    @cached_property
    def _named(self) -> dict[Path, list[Path]]:
        return {
            file: [t for t, name in self._tests.items() if name in text or each.words & _IMPORTERS]
            for file, each in self.modules.items()
            for text in [" ".join(each.words)]
        }


def is_test_file(path: Path) -> bool:
    return path.match("test_*.py") or path.match("*_test.py")


def loaded_files() -> set[Path]:
    """Of the user's modules that this process has imported."""
    modules = (each for each in [*sys.modules.values()] if issubclass(type(each), ModuleType))
    names = (object.__getattribute__(each, "__dict__").get("__file__") for each in modules)
    return {file for name in names if isinstance(name, str) for file in _users_file(name)}


def digest_of(file: Path) -> str:
    with suppress(OSError):
        if file.is_file():
            with file.open("rb") as opened:
                return hashlib.file_digest(opened, "sha256").hexdigest()
    return "no content"


def _read(file: Path) -> Module:
    source = b""
    with suppress(OSError):
        source = file.read_bytes() if file.suffix == ".py" else source
    return Module(digest_of(file), *_names_in(source))


@lru_cache(maxsize=1024)
def _names_in(source: bytes) -> tuple[frozenset[str], frozenset[str]]:
    packages, words = set(), set()
    with suppress(SyntaxError, ValueError, RecursionError):
        for node in ast.walk(ast.parse(source)):
            match node:
                case ast.Import(names=names):
                    packages |= {each.name.partition(".")[0] for each in names}
                case ast.ImportFrom(module=str(name), level=level):
                    packages |= set() if level else {name.partition(".")[0]}
                    words.add(name)
                case ast.alias(name=name) | ast.Constant(value=str(name)):
                    words.add(name)
                case ast.Name(id="__import__" as name):
                    words.add(name)
    return frozenset(packages), frozenset(words | packages)


def _places_of(package: str) -> list[Path]:
    """Where Python would find it, unless that is in a library."""
    try:
        spec = find_spec(package)
    except (ImportError, ValueError):
        return []
    if spec is None:
        return []
    folders = filter(is_users, map(str, spec.submodule_search_locations or ()))  # Some are paths.
    return [*map(Path, folders), *_users_file(str(spec.origin))]


def _code_in(place: Path) -> Iterator[Path]:
    """A link is followed if it is a package: any other may lead to a whole data set."""
    if place.is_file():
        yield place
    suffixes, seen = tuple(all_suffixes()), set()
    for name, inner, files in os.walk(place, followlinks=True):
        folder = Path(name)
        is_link = folder != place and folder.is_symlink() and "__init__.py" not in files
        if is_link or "pyvenv.cfg" in files or folder.resolve() in seen:
            inner.clear()
            continue
        seen.add(folder.resolve())
        inner[:] = [e for e in inner if e[0] != "." and e not in ("__pycache__", "site-packages")]
        yield from (folder / each for each in files if each.endswith(suffixes))


@cache
def _users_file(name: str) -> tuple[Path, ...]:
    """The file or, for a module inside an archive, the archive. None for a library's."""
    if not (is_users(name) and (path := Path(name)).is_absolute()):
        return ()
    return tuple(each for each in (path, *path.parents) if each.is_file())


@cache
def is_users(name: str) -> bool:
    """Whether that file or folder is neither Python's, nor a library's, nor ours."""
    return "site-packages" not in name and not f"{name}{os.sep}".startswith(_libraries())


@cache
def _libraries() -> tuple[str, ...]:
    python = map(sysconfig.get_path, ("stdlib", "platstdlib", "scripts"))
    return tuple(f"{each}{os.sep}" for each in (*python, *site.getsitepackages(), *OURS))
