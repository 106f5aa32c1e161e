"""A run's options, read from pytest's."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pytest

from theory import outputs
from theory.claims.declaration import is_claim_id
from theory.claims.discovery import scenario_for
from theory.claims.run import Run
from theory.errors import InputError
from theory.report.publishing import destination
from theory.results.reading import read_results
from theory.results.records import RESULTS, Results
from theory.results.scenario import Scenario
from theory.scenarios.files import check_installed, read_scenario
from theory.search.profiles import PROFILES
from theory.store.work import Store, lasting_folder

VERIFY_INI = Path(__file__).with_name("verify.ini")


@dataclass(frozen=True)
class Options:
    run: Run
    scratch: Path
    only: tuple[str, ...]
    out: Path
    baseline: Results | None
    baseline_file: Path | None
    own_scenario: Scenario | None
    """The one that comes with the checks, whichever was chosen."""

    def spare_baseline(self, *, partial: bool) -> Path | None:
        """Where the baseline is to be kept, if the run would replace it.

        Raises `InputError` unless the run may write all its files.
        """
        folder = destination(self.out, partial=partial)
        if not self.baseline_file or self.baseline_file.resolve() != (folder / RESULTS).resolve():
            return None
        outputs.check(spare := folder / "previous.json")
        return spare


def read_options(config: pytest.Config, scratch: Path, handed: Mapping[str, Any] | None) -> Options:
    """A worker is `handed` the scenario: one that starts late must not see an edit made since."""
    given = config.option
    profile = PROFILES[given.lemma_profile or "default"]
    if given.lemma_timeout is not None:
        if not 0 < given.lemma_timeout < math.inf:
            raise InputError(f"timeout {given.lemma_timeout}: give a positive number of seconds.")
        profile = replace(profile, timeout=given.lemma_timeout)
    out = Path(given.lemma_out) if given.lemma_out else config.rootpath / "reports"
    baseline = Path(given.lemma_baseline) if given.lemma_baseline else None
    if handed and "lemmacheck_scenario" in handed:
        scenario, own = Scenario.model_validate_json(handed["lemmacheck_scenario"]), None
    else:
        paths = [Path(argument.partition("::")[0]) for argument in config.args]
        scenario = read_scenario(given.lemma_scenario or scenario_for(paths))
        if not scenario.is_default:
            check_installed(scenario)
        own = _own_scenario(paths) if given.lemma_scenario else scenario
    run = Run(
        scenario,
        profile,
        given.lemma_seed or 0,
        Store(scratch, lasting_folder(), is_fresh=bool(given.lemma_fresh or given.usepdb)),
        controls=bool(given.lemma_controls),
        experiments=bool(given.lemma_experiments),
    )
    return Options(
        run,
        scratch,
        only=(*(given.lemma_only or ()), *_ids_among_arguments(config)),
        out=out,
        baseline=read_results(baseline) if baseline and not handed else None,
        baseline_file=baseline,
        own_scenario=own,
    )


def _own_scenario(paths: list[Path]) -> Scenario | None:
    try:
        return read_scenario(scenario_for(paths))
    except InputError:  # Which may be why another was chosen.
        return None


def _ids_among_arguments(config: pytest.Config) -> Iterator[str]:
    """Pytest would take the end of `file.py::paper.lemma-3` for the name of a function."""
    for index, argument in enumerate(config.args):
        file, _, name = argument.partition("::")
        if is_claim_id(name):
            config.args[index] = file
            yield name
