"""Import a file of checks from wherever it lies, under a name that collides with nothing."""

import atexit
import re
import shutil
import sys
import tempfile
import traceback
from functools import cache
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType

from theory._files import write_text
from theory.errors import ClaimError, InputError


def root_of(file: Path) -> Path:
    root = file.parent
    while (root / "__init__.py").exists() and (root.parent / "__init__.py").exists():
        root = root.parent
    return root


def import_file(file: Path) -> ModuleType:
    """Import the file inside a private package for its folder, so that relative imports work."""
    root = root_of(file)
    try:
        return _load(file, ".".join([_package_for(root), *file.parent.relative_to(root).parts]))
    except KeyboardInterrupt:
        raise
    except BaseException as error:  # sys.exit and pytest.skip are no `Exception`.
        frames = traceback.extract_tb(error.__traceback__)
        line = next((f":{f.lineno}" for f in frames[::-1] if f.filename == str(file)), "")
        kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
        raise ClaimError(f"{file}{line}: {kind}{error}") from error


@cache
def _package_for(root: Path) -> str:
    package = "_lemmacheck_" + re.sub(r"\W", "_", root.name)
    while package in sys.modules:
        package += "_"
    spec = ModuleSpec(package, None, is_package=True)
    spec.submodule_search_locations = [str(root)]
    sys.modules[package] = module_from_spec(spec)
    # A process that a check starts is given `sys.path`, and finds the package by this file.
    write_text(_signposts() / f"{package}.py", f"__path__ = [{str(root)!a}]\n")
    if not (root / "__init__.py").exists():  # As under pytest, its modules may import each other.
        sys.path.append(str(root))
    return package


@cache
def _signposts() -> Path:
    sys.path.append(folder := tempfile.mkdtemp(prefix="lemmacheck-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)


def _load(file: Path, package: str) -> ModuleType:
    if "." not in file.stem:
        return import_module(f"{package}.{file.stem}")
    name = f"{package}.{file.stem.replace('.', '-')}"  # As in test_lemma_3.1.py.
    if name not in sys.modules:
        spec = spec_from_file_location(name, file)
        assert spec is not None
        assert spec.loader is not None
        sys.modules[name] = module_from_spec(spec)
        spec.loader.exec_module(sys.modules[name])
    return sys.modules[name]
