"""`lemmacheck ablate`."""

from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

import typer

from theory._options import Jobs, Json, ScenarioName, Seed
from theory._terminal import columns, progress, show, show_json, value_text, warn
from theory.cli import _options as options
from theory.errors import InputError, did_you_mean

if TYPE_CHECKING:
    from theory.results.scenario import Scenario
    from theory.studies.ablation import Ablation, Breach, Measured, Study, Trial

_CONCLUSIONS = {
    "needed": "needed",
    "proof-only": "serves only the proof",
    "undecided": "undecided",
    "redundant": "redundant",
}
_SIMULATED = ("asymptotic", "statistical")
_KEY = {
    "needed": "a main claim fails on a family that meets all the others. A weaker form may do.",
    "proof-only": "the main claims held where it is broken. That is evidence, not proof.",
    "undecided": "no sign that it can go. The reasons are above.",
    "redundant": "the others imply it. Drop one at a time: two may imply each other.",
}
_OUTCOMES = {
    "fails": "FAILS",
    "error": "ERROR",
    "confounded": "FAILS, but a known gap may be to blame",
    "broken": "BROKEN, but not shown to stay so",
    "undecided": "undecided",
    "vacuous": "says nothing",
    "held": "held",
}


def command(
    paths: options.Paths = None,
    scenario: ScenarioName = None,
    only: Annotated[
        list[str] | None,
        typer.Option(
            metavar="ASSUMPTION",
            help="Such as A4, 'A5*' or 'cutmix.*'. Default: all that are not marked as readings.",
        ),
    ] = None,
    seed: Seed = 0,
    jobs: Jobs = None,
    json: Json = False,
) -> None:
    """Drop each assumption in turn, and see what really fails."""

    from theory.plugin.sessions import check_one
    from theory.scenarios.idle import idle_edits
    from theory.store.work import Store
    from theory.studies.ablation import Simulator, study
    from theory.studies.simulation import Simulation

    checks = options.open_checks(paths, scenario)
    resolved, claims = checks.scenario, checks.claims
    simulated = {each.name: each for each in checks.simulated_papers() if callable(each.simulation)}
    papers = (
        [*(each.paper for each in claims), *simulated]
        if paths
        else resolved.edited or [*resolved.sections]
    )
    warn(idle_edits(resolved, papers))
    studies = {}
    for paper, names in _selected(resolved, papers, only or []).items():
        main = [c for c in claims if c.paper == paper and c.main and c.basis in _SIMULATED]
        checkers = {c.id: partial(check_one, c.test_file or c.file, c.id) for c in main}
        for label, section in resolved.section(paper).cases().items():
            title, case = (
                ", with ".join(filter(None, [paper, label])),
                resolved.with_section(paper, section),
            )
            own = Simulation(simulated[paper], case) if paper in simulated else None
            with TemporaryDirectory() as folder, progress(title, 100) as advance:
                simulator = Simulator(checkers, case, paper, seed, Store(Path(folder)), own)
                studies[title] = study(simulator, names, jobs=jobs or -1, advance=advance)

    if json:
        show_json(studies)
    else:
        show([f"Scenario: {resolved.name}"])
        for paper, each in studies.items():
            show(_details(paper, each))
        show(_conclusions(studies))
    raise typer.Exit(int(any(each.crashed for each in studies.values())))


def _selected(scenario: "Scenario", papers: list[str], globs: list[str]) -> dict[str, list[str]]:
    """The assumptions to drop, by paper."""

    sections = {paper: scenario.section(paper) for paper in papers}
    known = [
        (p, name)
        for p, each in sections.items()
        if each.family
        for name, relation in each.parsed_assumptions().relations.items()
        if not relation.defines
    ]
    if not known:
        paper = next(iter(papers), "<paper>")
        raise InputError(
            f"{scenario.source}: there is nothing to ablate. "
            f"Give it both [{paper}.assumptions] and [{paper}.family]."
        )
    printed = {(paper, name) for paper, name in known if name not in sections[paper].readings}
    wanted = set() if globs else printed or set(known)
    for glob in globs:
        found = {
            (paper, name)
            for paper, name in known
            if any(fnmatchcase(s.casefold(), glob.casefold()) for s in (name, f"{paper}.{name}"))
        }
        if not found:
            names = [name for _, name in known]
            hint = did_you_mean(glob, names) or f" Known: {', '.join(dict.fromkeys(names))}."
            raise InputError(f"--only {glob}: matches no assumption.{hint}")
        wanted |= found

    selected: dict[str, list[str]] = {}
    for paper, name in filter(wanted.__contains__, known):
        selected.setdefault(paper, []).append(name)
    for paper in selected:
        section = sections[paper]
        if broken := section.parsed_assumptions().broken_by(section.parsed_family().orders):
            raise InputError(
                f"{scenario.source}: [{paper}.family] breaks {', '.join(broken)} already. An "
                "ablation starts from a family that meets them all: see `lemmacheck assumptions`."
            )
    return selected


def _details(paper: str, study: "Study") -> Iterator[str]:
    if study.baseline or study.simulated:
        yield f"\n[{paper}] with every assumption, on the scenario's family"
        yield from columns(
            [
                *(_trial_row(trial, []) for trial in study.baseline),
                *map(_simulated, filter(None, [study.simulated])),
            ]
        )
    for name, ablation in study.assumptions.items():
        if not ablation.families:
            continue
        yield f"\n[{paper}] without {name}: {ablation.relation}"
        rows = [
            ("family", _family(breach))
            for breach in ablation.families
            if ablation.simulated or any(t.family for t in ablation.trials)
        ]
        rows += [
            ("steps lost", ", ".join(ablation.steps_lost) or "none"),
            *map(_simulated, ablation.simulated),
        ]
        yield from columns(rows + [_trial_row(each, ablation.families) for each in ablation.trials])


def _simulated(run: "Measured") -> tuple[str, str]:
    measures = ", ".join(f"{name} = {value:.3g}" for name, value in run.measures.items())
    return "simulation", f"at d = {run.d:g}, not judged: {measures or run.note}"


def _family(breach: "Breach") -> str:
    moved = ", ".join(f"{symbol} = {formula}" for symbol, formula in breach.moved.items())
    gaps = f"\nIt also falls into known gaps: {', '.join(breach.gaps)}." * bool(breach.gaps)
    by = "with sides of one order" if breach.margin == "1" else f"by {breach.margin}"
    return f"misses it {by}: {moved}{gaps}"


def _trial_row(trial: "Trial", shown: "list[Breach]") -> tuple[str, str]:
    lines = [": ".join(filter(None, [_OUTCOMES[trial.outcome], trial.detail]))]
    if trial.outcome != "held":
        lines += [
            f"{name}: {value_text(value, digits=3)}" for name, value in trial.measurements.items()
        ]
    if trial.family and [trial.family] != shown:
        which = "the" if trial.family in shown else "another"
        lines += [f"on {which} family that {_family(trial.family)}"]
    if at := trial.threshold:
        moves = (
            f"{s} = d^{at.failing[s]:.3g}, where d^{at.assumed[s]:.3g} is assumed"
            for s in at.failing
        )
        lines += [
            f"starts to fail between a miss of d^{at.held_at:.3g} and d^{at.fails_at:.3g}: "
            + "; ".join(moves)
        ]
    return _short(trial.claim), "\n".join(lines)


def _short(claim: str) -> str:
    return claim.partition(".")[2]


def _conclusions(studies: "dict[str, Study]") -> Iterator[str]:
    for paper, study in studies.items():
        yield f"\n[{paper}] in sum"
        yield from columns(
            [
                (name + "*" * ablation.reading, words, _grounds(ablation))
                for conclusion, words in _CONCLUSIONS.items()
                for name, ablation in study.assumptions.items()
                if ablation.conclusion == conclusion
            ]
        )
    ablations = [each for study in studies.values() for each in study.assumptions.values()]
    seen = {each.conclusion for each in ablations}
    key = [f"{_CONCLUSIONS[name]}: {text}" for name, text in _KEY.items() if name in seen]
    if "needed" in seen:
        key += ["A check stops at its first failure, so more of a claim may fail than is shown."]
    if any(each.reading for each in ablations):
        key += ["*: a reading of the paper, not its text."]
    yield from ["", *key] if key else []


def _grounds(ablation: "Ablation") -> str:
    if ablation.follows_from is not None:
        return f"follows from {', '.join(ablation.follows_from) or 'nothing: it is always true'}"
    by_outcome = {
        outcome: dict.fromkeys(_short(t.claim) for t in ablation.trials if t.outcome == outcome)
        for outcome in _OUTCOMES
    }
    parts = [f"{word}: {', '.join(claims)}" for word, claims in by_outcome.items() if claims]
    if ablation.conclusion == "proof-only":
        margins = dict.fromkeys(trial.family.margin for trial in ablation.trials if trial.family)
        parts = [f"all held, with it missed by {' or '.join(margins)}" if margins else "all held"]
    lost = len(ablation.steps_lost)
    steps = f"{lost or 'no'} step{'s' * (lost > 1)} lost"
    return "; ".join([*(parts or ["no main claim to simulate"]), steps])
