"""`lemmacheck repair`."""

import os
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

import typer

from theory import outputs
from theory._options import Jobs, Json, ScenarioName, Seed
from theory._terminal import show, show_json, warn
from theory.cli import _options as options
from theory.errors import InputError

if TYPE_CHECKING:
    from theory.results.records import Results
    from theory.results.scenario import Scenario
    from theory.studies.repair.proposal import Repair
    from theory.studies.repair.rounds import Subject

_HEADER = "# Proposed by `lemmacheck repair`, which replaces it only while it is unedited.\n"


def command(
    paths: options.Paths = None,
    scenario: ScenarioName = None,
    out: Annotated[
        Path, typer.Option(metavar="FILE.toml", help="Where the repaired scenario goes.")
    ] = Path("reports/repaired.toml"),
    results: options.ResultsFile = options.LAST_RESULTS,
    seed: Seed = 0,
    jobs: Jobs = None,
    json: Json = False,
) -> None:
    """Find the fewest assumptions that would mend the steps and the theorems."""
    from joblib import cpu_count

    from theory.cli._repair_text import repair_lines
    from theory.store.work import Store
    from theory.studies.repair.rounds import repair

    checks = options.open_checks(paths, scenario)
    resolved, earlier = checks.scenario, options.results_if_any(results)
    _check_destination(out, resolved)
    named = [claim.paper for claim in checks.claims] if paths else []
    papers = [
        e
        for e in dict.fromkeys(named or resolved.edited or resolved.sections)
        if resolved.section(e).assumptions or resolved.section(e).steps
    ]
    if not papers:
        raise InputError(f"{resolved.source}: has no assumptions or steps to repair.")
    subjects = {paper: _subject(checks, paper, earlier) for paper in papers}
    with TemporaryDirectory() as folder:
        repairs = repair(resolved, subjects, seed, Store(Path(folder)), jobs or cpu_count())
    outputs.write(outputs.Output(out, "toml", _as_toml(resolved, repairs, out)))
    if json:
        show_json(repairs)
    else:
        show([f"Scenario: {resolved.name}"])
        for paper, each in repairs.items():
            show(repair_lines(paper, each))
        show(
            ["", f"Wrote {out}. Check all the claims under it with `lemmacheck verify --scenario`."]
        )
    verdicts = {verdict for each in repairs.values() for verdict in each.theorems.values()}
    raise typer.Exit(int(bool(verdicts & {"refuted", "error"})))


def _subject(checks: options.Checks, paper: str, earlier: "Results | None") -> "Subject":
    """A paper that has errata has been verified before, and that run has its lemmas' families."""
    from theory.plugin.sessions import check_one
    from theory.studies.repair.rounds import Subject

    claims = [each for each in checks.claims if each.paper == paper]
    run = {c.id: partial(check_one, c.test_file or c.file, c.id) for c in claims}
    lemmas = [each for each in claims if each.basis == "asymptotic" and not each.main]
    is_same = earlier and earlier.scenario.section(paper) == checks.scenario.section(paper)
    known = [each for each in earlier.claims if each.paper == paper] if earlier and is_same else []
    if any(each.erratum for each in lemmas):
        if not known:
            warn(
                [
                    f"{paper}: only the main claims are searched. "
                    "After `verify`, what refuted its lemmas is excluded too."
                ]
            )
        lemmas = []
    return Subject(
        {c.id: run[c.id] for c in claims if c.main and not c.corrects},
        {c.id: run[c.id] for c in lemmas},
        known,
    )


def _check_destination(out: Path, scenario: "Scenario") -> None:
    if out.suffix.casefold() != ".toml":
        raise InputError(f"--out {out}: name a .toml file.")
    if out.resolve() == Path(scenario.source).resolve():
        raise InputError(f"--out {out}: is the scenario to be repaired. Choose another name.")
    outputs.check(out)


def _as_toml(scenario: "Scenario", repairs: "dict[str, Repair]", out: Path) -> str:
    import tomli_w

    from theory.scenarios.files import shipped_scenarios

    source = scenario.source
    if source.casefold() not in shipped_scenarios():
        source = Path(
            os.path.relpath(Path(source).expanduser().resolve(), out.resolve().parent)
        ).as_posix()
    document: dict[str, object] = {"name": f"{scenario.name}, repaired", "extends": source}
    for paper, each in repairs.items():
        section = scenario.section(paper)
        keys = {section.symbol(key): key for key in section.family}
        weakened = {
            k: {"relation": text, "reading": True} if k in section.readings else text
            for k, text in each.weaken.items()
        }
        tables = {
            "assumptions": weakened | each.add,
            "family": {keys.get(s, s): text for s, text in each.family.items()},
        }
        document[paper] = {name: table for name, table in tables.items() if table}
    return _HEADER + tomli_w.dumps(document)
