"""All that can change an answer beside its inputs: libraries, the user's code, and what it reads.

A piece of work depends on every module of the user's that is loaded, but for the test files that
nothing in reach of it names. Where that cannot be told, the answer is None, and nothing is kept.
"""

import ast
import hashlib
import os
import platform
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType

from _lemmacheck import watch

Sources = Mapping[str, str]
"""The digest of each file or folder, by its path."""

# These read files without Python's knowledge.
_OPAQUE_LIBRARIES = frozenset(
    {
        "h5py",
        "pyarrow",
        "polars",
        "cv2",
        "netCDF4",
        "tables",
        "duckdb",
        "safetensors",
        "tensorflow",
        "lxml",
        "onnxruntime",
        "soundfile",
        "lmdb",
        "pyreadstat",
    }
)
# Code that has one of these names may depend on what is not recorded.
_OPAQUE_NAMES = frozenset(
    {
        "exists",
        "lexists",
        "isfile",
        "is_file",
        "isdir",
        "is_dir",
        "stat",
        "getsize",
        "getmtime",
        "access",
        "argv",
        "stdin",
        "today",
        "now",
        "getoption",
    }
)
_ENVIRONMENT_NAMES = frozenset({"environ", "getenv", "expandvars"})
_IMPORTING_NAMES = frozenset({"import_module", "__import__", "modules", "runpy", "exec", "eval"})
_OUR_SOURCES = (".py", ".toml", ".html", ".css", ".js")
_INERT = ast.Import | ast.ImportFrom | ast.FunctionDef | ast.ClassDef


@dataclass(frozen=True)
class _Module:
    digest: str
    text: str = ""
    names: frozenset[str] = frozenset()
    effects: str = ""
    """Its statements that could alter another module as it is imported."""


@dataclass
class Provenance:
    """Made once the checks are collected."""

    ignored: tuple[Path, ...]
    """Lemmacheck's own folders."""
    _loaded: dict[str, _Module | None] = field(default_factory=dict)
    _keys: dict[frozenset[str], str | None] = field(default_factory=dict)
    _late: dict[str, str] = field(default_factory=dict)
    _ours: set[str] = field(default_factory=set)
    _modules_seen: int = 0

    def __post_init__(self) -> None:
        self._look_for_modules()
        self._collected = dict(self._loaded)

    def key(self, files: Iterable[str]) -> str | None:
        """Of the libraries and of the code that those in these files can reach."""
        if (start := frozenset(map(os.path.abspath, files))) not in self._keys:
            self._keys[start] = self._key(start)
        return self._keys[start]

    def files_named_in(self, content: bytes) -> list[str]:
        """The test files whose names occur in it."""
        return [file for file, stem in self._tests if stem in content]

    @cached_property
    def _tests(self) -> list[tuple[str, bytes]]:
        stems = {file: Path(file).stem.partition(".")[0] for file in self._collected}
        return [(file, os.fsencode(stem)) for file, stem in stems.items() if _is_a_test(file)]

    def sources(self) -> Sources | None:
        """What the process has read or imported since, by the user's wish."""
        self._look_for_modules()
        if watch.escapes or any(name in sys.modules for name in _OPAQUE_LIBRARIES):
            return None
        found = dict(self._late)
        for file in self._loaded.keys() - self._collected.keys():
            if (module := self._loaded[file]) is None or module.names & (
                _OPAQUE_NAMES | _ENVIRONMENT_NAMES
            ):
                return None
            found[file] = module.digest
        for path in watch.read.keys() - self._ours:
            if self._is_ours(path):
                self._ours.add(path)
            elif path not in self._loaded:
                if watch.stamp(path) != (first := watch.read[path]):
                    return None
                found[path] = _digest(path, first)
        return found

    def vouches_for(self, sources: Sources) -> bool:
        """Whether they are as they were. If so, they are now among this process's own."""
        if is_same := all(
            _digest(path, watch.stamp(path)) == each for path, each in sources.items()
        ):
            self._late |= sources
        return is_same

    def _key(self, start: frozenset[str]) -> str | None:
        modules = {file: each for file, each in self._collected.items() if each}
        if len(modules) < len(self._collected) or any(
            watch.is_the_users(each) and each not in modules for each in start
        ):
            return None
        reached = {file for file in modules if file in start or not _is_a_test(file)}
        latest = set(reached)
        while latest := {name for file in latest for name in self._named_by[file]} - reached:
            reached |= latest
        names = {name for file in reached for name in modules[file].names}
        if names & _OPAQUE_NAMES:
            return None
        environment = [
            each for each in sorted(os.environ.items()) if not each[0].startswith("PYTEST_")
        ]
        facts = (
            self._installation,
            sorted((file, modules[file].digest) for file in reached),
            sorted(filter(None, (modules[file].effects for file in modules.keys() - reached))),
            environment if names & _ENVIRONMENT_NAMES else None,
        )
        return hashlib.sha256(repr(facts).encode(errors="replace")).hexdigest()

    @cached_property
    def _named_by(self) -> dict[str, list[str]]:
        """For each module, those that it might import."""
        stems = {file: Path(file).stem for file in self._collected}
        return {
            file: [e for e in stems if stems[e] in each.text or each.names & _IMPORTING_NAMES]
            for file, each in self._collected.items()
            if each
        }

    @cached_property
    def _installation(self) -> object:
        """Lemmacheck's own files count as they were at the start, or not at all."""
        ours = [e for e in Path(__file__).parents[1].rglob("*") if e.suffix in _OUR_SOURCES]
        installed = (each for folder in sys.path for each in Path(folder).glob("*.*-info"))
        return (
            (sys.version, platform.machine(), str(Path.cwd())),
            sorted({(each.name, each.stat().st_mtime_ns) for each in installed}),
            sorted((str(e), _digest(str(e), watch.stamp(str(e)))) for e in ours),
            os.urandom(16) if any(map(_is_newer_than_the_process, ours)) else None,
        )

    def _look_for_modules(self) -> None:
        if len(sys.modules) != self._modules_seen:
            self._modules_seen = len(sys.modules)
            for module in [*sys.modules.values()]:
                file = (
                    vars(module).get("__file__") if issubclass(type(module), ModuleType) else None
                )
                if (
                    isinstance(file, str)
                    and Path(file).is_absolute()
                    and watch.is_the_users(file)
                    and file not in self._loaded
                ):
                    self._loaded[file] = _inspected(module, Path(file), watch.stamp(file))

    def _is_ours(self, path: str) -> bool:
        return f"{path}{os.sep}".startswith((*(f"{e}{os.sep}" for e in self.ignored),)) or bool(
            {"__pycache__", ".hypothesis"} & {*Path(path).parts}
        )


@lru_cache(maxsize=4096)
def _inspected(module: ModuleType, file: Path, _: watch.Stamp) -> _Module | None:
    """None if what was loaded may not be what the file now holds."""
    with suppress(OSError, SyntaxError, ValueError):
        content = file.read_bytes()
        digest = hashlib.sha256(content).hexdigest()
        if _is_newer_than_the_process(file):
            return None
        if file.suffix != ".py":
            return _Module(digest)
        # Python trusts its bytecode if the size and the second of the last change are the same.
        if type(loader := module.__loader__) is SourceFileLoader and loader.get_code(
            loader.name
        ) != loader.source_to_code(content, str(file)):
            return None
        tree = ast.parse(content)
        effects = "\n".join(ast.dump(each) for each in tree.body if _has_effects(each))
        return _Module(digest, content.decode(errors="replace"), frozenset(_names(tree)), effects)
    return None


def _names(tree: ast.AST) -> Iterable[str]:
    for node in ast.walk(tree):
        match node:
            case ast.Attribute(value=ast.Name(id="evidence")):
                pass
            case ast.Attribute(attr=name) | ast.alias(name=name) | ast.Call(func=ast.Name(id=name)):
                yield name


def _has_effects(statement: ast.stmt) -> bool:
    match statement:
        case ast.Assign(targets=targets):
            parts = (part for each in targets for part in ast.walk(each))
            return any(isinstance(each, ast.Attribute | ast.Subscript) for each in parts)
        case ast.Expr(value=ast.Constant()):
            return False
    return not isinstance(statement, _INERT)


def _is_a_test(file: str) -> bool:
    return Path(file).match("test_*.py") or Path(file).match("*_test.py")


def _is_newer_than_the_process(file: Path) -> bool:
    return file.stat().st_ctime > watch.STARTED


@lru_cache(maxsize=4096)
def _digest(path: str, stamp: watch.Stamp) -> str:
    try:
        if Path(path).is_dir():
            names = sorted({*os.listdir(path)} - {"__pycache__"})  # noqa: PTH208
            return hashlib.sha256(os.fsencode("/".join(names))).hexdigest()
        if stamp and not Path(path).is_file():  # A pipe is never the same twice.
            return os.urandom(16).hex()
        with Path(path).open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return "none"
