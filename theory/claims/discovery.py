"""Find and import the files that declare claims."""

import ast
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from types import ModuleType

import theory
from theory._files import read_bytes
from theory.claims.catalog import Catalog, build_catalog
from theory.claims.declaration import Claim, declared_in, is_experiment
from theory.claims.importing import root_of
from theory.errors import ClaimError, InputError
from theory.results.scenario import Scenario
from theory.scenarios.checking import check_scenario
from theory.scenarios.files import scenario_beside
from theory.scenarios.papers import Paper, installed_papers
from theory.store.code import is_test_file

_HOME = Path(theory.__file__).resolve().parent.parent
# The wheel carries the repository's `checks` under a name that cannot collide.
SHIPPED = _HOME / ("checks" if (_HOME / "pyproject.toml").exists() else "lemmacheck_checks")


def files_under(paths: Sequence[Path], *, experiments: bool = False) -> list[Path]:
    """Each path that is a file, and the test files under the others. By default, those shipped."""
    files = []
    for path in paths or [SHIPPED]:
        if not path.exists():
            raise InputError(f"{path}: no such file or folder. `lemmacheck new NAME` makes one.")
        if path.is_file() and path.suffix != ".py":
            raise InputError(f"{path}: is no Python file. A scenario goes after --scenario.")
        tests = filter(is_test_file, _python_files(path))
        files += (
            [path] if path.is_file() else [f for f in tests if experiments or not is_experiment(f)]
        )
    return list(dict.fromkeys(file.resolve() for file in files))


def scenario_for(paths: Sequence[Path]) -> str:
    """The scenario.toml in these folders, or beside the checks that are under them."""
    folders = [path for path in paths if path.is_dir()]
    tests = [file for folder in folders for file in _python_files(folder) if is_test_file(file)]
    beside = (file for file in tests if file.with_name("scenario.toml").exists())
    return scenario_beside([*paths, *(file for file in beside if not stands_apart(file))])


def catalog_of(
    modules: Mapping[Path, ModuleType],
    scenario: Scenario,
    importer: Callable[[Path], ModuleType],
    *,
    collected: Iterable[Claim] = (),
    experiments: bool = False,
) -> Catalog:
    """The claims of these modules and of their neighbours, with the scenario checked against them.

    The neighbours are loaded so that a claim's premises, and the families that it is tried on, do
    not depend on which files were selected.
    """
    homes = [file for file, module in modules.items() if declared_in(vars(module))]
    own = [*map(vars, modules.values())]
    namespaces = [*own, *neighbours(homes, own, importer, but=modules, experiments=experiments)]
    declared = dict.fromkeys(each for namespace in namespaces for each in declared_in(namespace))
    papers = papers_in(namespaces, scenario)
    return build_catalog(declared, papers, scenario.written_out(papers), collected)


def neighbours(
    files: Sequence[Path],
    own: Iterable[Mapping[str, object]],
    importer: Callable[[Path], ModuleType],
    *,
    but: Container[Path] = (),
    experiments: bool = False,
) -> list[dict[str, object]]:
    """The namespaces of the test files around these files, whose `own` namespaces are given.

    One that comes with another scenario is another paper's, unless it has claims of a paper that
    these state or use.
    """
    roots = list(dict.fromkeys(map(root_of, files)))
    around = files_under(roots, experiments=experiments) if roots else []
    others = [file for file in around if file not in but and not stands_apart(file)]
    scenarios = {None, *(_scenario_over(file, roots) for file in files)}
    found = {f: vars(importer(f)) for f in others if _scenario_over(f, roots) in scenarios}
    wanted = _papers_of([*own, *found.values()], with_uses=True)
    for file in others:
        with suppress(ClaimError):
            if file not in found and wanted & _papers_of([namespace := vars(importer(file))]):
                found[file] = namespace
    return [found[file] for file in others if file in found]


def _scenario_over(file: Path, roots: Sequence[Path]) -> Path | None:
    folders = (each for each in file.parents if any(map(each.is_relative_to, roots)))
    return next((each for each in folders if (each / "scenario.toml").exists()), None)


def _papers_of(namespaces: Iterable[Mapping[str, object]], *, with_uses: bool = False) -> set[str]:
    ids = []
    for each in (each for namespace in namespaces for each in declared_in(namespace)):
        ids += [each.id, *each.uses * with_uses] if isinstance(each, Claim) else [each.prefix]
    return {each.partition(".")[0] for each in ids}


def papers_in(namespaces: Iterable[Mapping[str, object]], scenario: Scenario) -> dict[str, Paper]:
    """Those that are installed or named there. Raises `InputError` if the scenario is wrong."""
    values = (value for namespace in namespaces for value in namespace.values())
    papers = installed_papers() | {each.name: each for each in values if type(each) is Paper}
    if not scenario.is_default:
        check_scenario(scenario.written_out(papers), papers)
    return papers


def stands_apart(file: Path) -> bool:
    """Whether it imports neither Lemmacheck nor any file near it, and so is some other test."""
    if (tree := _parsed(file)) is None:
        return False
    near = {"", "theory", root_of(file).name, *(each.stem for each in file.parent.iterdir())}
    for node in ast.walk(tree):
        names = [each.name for each in node.names] if isinstance(node, ast.Import) else []
        if isinstance(node, ast.ImportFrom):
            names = ["" if node.level else node.module or ""]
        if any(name.partition(".")[0] in near for name in names):
            return False
    return True


def refuse_overlooked_claims(folder: Path, catalog: Catalog) -> None:
    """A claim in a file that no test file imports would be left out, and the run look green."""
    seen = {claim.file.resolve() for claim in catalog.claims.values()}
    for file in _python_files(folder):
        if is_test_file(file) or file.resolve() in seen or not (tree := _parsed(file)):
            continue
        names = [
            each
            for node in ast.walk(tree)
            if isinstance(node, ast.ImportFrom) and node.module == "theory"
            for each in node.names
        ]
        spellings = {
            "theory.claim",
            *(each.asname or each.name for each in names if each.name == "claim"),
        }
        if spellings.intersection(_calls_on_import(tree)):
            raise ClaimError(
                f"{file}: declares a claim that would not be checked. Call it test_{file.name}."
            )


def _calls_on_import(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.Call):
        yield ast.unparse(node.func)
    inside = (
        node.decorator_list if isinstance(node, ast.FunctionDef) else ast.iter_child_nodes(node)
    )
    for child in inside:
        yield from _calls_on_import(child)


def _parsed(file: Path) -> ast.AST | None:
    try:
        return ast.parse(read_bytes(file))
    except (SyntaxError, ValueError):
        return None


def _python_files(folder: Path) -> list[Path]:
    return [
        file
        for file in sorted(folder.rglob("*.py"))
        if not any(
            part.startswith(".") or part == "site-packages"
            for part in file.relative_to(folder).parts
        )
    ]
