"""Find and import the files that declare claims."""

import re
import sys
import traceback
from collections.abc import Iterable, Sequence
from functools import cache
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType

import theory
from theory.claims.catalog import Catalog, build_catalog
from theory.claims.declaration import Claim, StepClaims, is_experiment
from theory.errors import ClaimError, InputError
from theory.results.scenario import Scenario
from theory.scenarios.checking import check_scenario
from theory.scenarios.papers import Paper, installed_papers

_HOME = Path(theory.__file__).resolve().parent.parent
# The wheel carries the repository's `checks` under a name that cannot collide.
SHIPPED = _HOME / ("checks" if (_HOME / "pyproject.toml").exists() else "lemmacheck_checks")


def check_files(path: Path, *, experiments: bool = False) -> list[Path]:
    """The path itself if it is a file; otherwise the `test_*.py` under it that import `theory`."""
    if not path.exists():
        raise InputError(f"{path}: no such file or folder. `lemmacheck new NAME` makes one.")
    if path.is_file():
        if path.suffix != ".py":
            raise InputError(f"{path}: is no Python file. A scenario goes after --scenario.")
        return [path.resolve()]
    found = _files_with(rb"^\s*(from|import) theory\b", path, "test_*.py")
    return [file.resolve() for file in found if experiments or not is_experiment(file)]


def _files_with(pattern: bytes, folder: Path, glob: str) -> list[Path]:
    return [
        file
        for file in sorted(folder.rglob(glob))
        if not any(part.startswith(".") or part == "site-packages" for part in _below(file, folder))
        and re.search(pattern, file.read_bytes(), re.MULTILINE)
    ]


def _refuse_overlooked_claims(folder: Path) -> None:
    """A claim in a file of another name would be left out, and the run would look green."""
    for file in _files_with(rb"^@(theory\.)?claim\(", folder, "*.py"):
        imported = rb"^\s*(from|import) .*\b" + re.escape(file.stem.encode()) + rb"\b"
        if not file.name.startswith("test_") and not _files_with(imported, folder, "test_*.py"):
            raise ClaimError(
                f"{file}: declares a claim that would not be checked. Call it test_{file.name}."
            )


def _below(file: Path, folder: Path) -> tuple[str, ...]:
    return file.relative_to(folder).parts


def load_catalog(
    files: Iterable[Path], scenario: Scenario, *, experiments: bool = False
) -> Catalog:
    """The claims of these files and of their neighbours, with the scenario checked against them.

    The neighbours are loaded so that a claim's premises, and the families that it is tried on, do
    not depend on which files were selected.
    """
    files = list(files)
    for root in dict.fromkeys(map(_root_of, list(files))):
        files += check_files(root, experiments=experiments)
    values = _values_in(files)
    papers = installed_papers() | {each.name: each for each in values if isinstance(each, Paper)}
    check_scenario(scenario, papers)
    declared = {id(each): each for each in values if isinstance(each, Claim | StepClaims)}
    return build_catalog(declared.values(), papers, scenario)


def files_under(paths: Sequence[str | Path], *, experiments: bool = False) -> list[Path]:
    """The check files under the paths, or the shipped ones if there are no paths."""
    for folder in filter(Path.is_dir, map(Path, paths)):
        _refuse_overlooked_claims(folder)
    found = (check_files(Path(path), experiments=experiments) for path in paths or [SHIPPED])
    return [file for files in found for file in files]


def claims_in(files: Iterable[Path], catalog: Catalog) -> list[Claim]:
    """The claims that these files hold, even if a function elsewhere made them."""
    values = _values_in(files)
    ids = {each.id for each in values if isinstance(each, Claim)}
    prefixes = {each.prefix for each in values if isinstance(each, StepClaims)}
    ids |= {f"{prefix}.{step}" for prefix in prefixes for step in catalog.step_names.values()}
    return [claim for claim in catalog.claims.values() if claim.id in ids]


def _values_in(files: Iterable[Path]) -> list[object]:
    return [value for file in dict.fromkeys(files) for value in vars(import_file(file)).values()]


def _root_of(file: Path) -> Path:
    root = file.parent
    while (root / "__init__.py").exists() and (root.parent / "__init__.py").exists():
        root = root.parent
    return root


def import_file(file: Path) -> ModuleType:
    """Import the file inside a private package for its folder, so that relative imports work."""
    root = _root_of(file)
    try:
        return _load(file, ".".join([_package_for(root), *_below(file.parent, root)]))
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        line = next((f":{f.lineno}" for f in frames[::-1] if f.filename == str(file)), "")
        kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
        raise ClaimError(f"{file}{line}: {kind}{error}") from error


@cache
def _package_for(root: Path) -> str:
    # Stored inputs name their types' modules, so the name must not say where the folder lies.
    package = "_lemmacheck_" + ("shipped" if root == SHIPPED else re.sub(r"\W", "_", root.name))
    while package in sys.modules:
        package += "_"
    spec = ModuleSpec(package, None, is_package=True)
    spec.submodule_search_locations = [str(root)]
    sys.modules[package] = module_from_spec(spec)
    if not (root / "__init__.py").exists():  # As under pytest, its modules may import each other.
        sys.path.append(str(root))
    return package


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
