"""A run's options, read from pytest's."""

import math
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pytest

from _lemmacheck import watch
from theory._files import check_writable
from theory.claims.declaration import is_claim_id
from theory.claims.discovery import scenario_for
from theory.claims.run import Run
from theory.errors import InputError
from theory.results.records import Results, read_results
from theory.results.scenario import Scenario
from theory.scenarios.files import load_scenario, read_scenario
from theory.search.profiles import PROFILES
from theory.store.work import Store

VERIFY_INI = Path(__file__).with_name("verify.ini")


@dataclass(frozen=True)
class Options:
    run: Run
    scratch: Path
    only: tuple[str, ...]
    out: Path
    baseline: Results | None
    replaces_baseline: bool
    own_scenario: Scenario | None
    """The one that comes with the checks, whichever was chosen."""


def read_options(config: pytest.Config, scratch: Path, handed: Mapping[str, Any] | None) -> Options:
    """A worker is `handed` the scenario: one that starts late must not see an edit made since."""
    given = config.option
    profile = PROFILES[given.lemma_profile or "default"]
    if given.lemma_timeout is not None:
        if not 0 < given.lemma_timeout < math.inf:
            raise InputError(f"timeout {given.lemma_timeout}: give a positive number of seconds.")
        profile = replace(profile, timeout=given.lemma_timeout)
    out = Path(given.lemma_out) if given.lemma_out else config.rootpath / "reports"
    baseline = Path(given.lemma_baseline) if given.lemma_baseline and not handed else None
    if handed and "lemmacheck_scenario" in handed:
        scenario, own = Scenario.model_validate_json(handed["lemmacheck_scenario"]), None
    else:
        check_writable(out)
        paths = [Path(argument.partition("::")[0]) for argument in config.args]
        scenario = load_scenario(given.lemma_scenario or scenario_for(paths))
        own = _own_scenario(paths) if given.lemma_scenario else scenario
    run = Run(
        scenario,
        profile,
        given.lemma_seed or 0,
        Store(scratch, _lasting_folder(config), is_fresh=bool(given.lemma_fresh or given.usepdb)),
        controls=bool(given.lemma_controls),
        experiments=bool(given.lemma_experiments),
    )
    return Options(
        run,
        scratch,
        only=(*(given.lemma_only or ()), *_ids_among_arguments(config)),
        out=out,
        baseline=read_results(baseline) if baseline else None,
        replaces_baseline=baseline is not None
        and baseline.resolve() == out.resolve() / "results.json",
        own_scenario=own,
    )


def _own_scenario(paths: list[Path]) -> Scenario | None:
    try:
        return read_scenario(scenario_for(paths))
    except InputError:  # Which may be why another was chosen.
        return None


def _lasting_folder(config: pytest.Config) -> Path | None:
    """There is none unless the user's code has been watched from its start."""
    folder = config.invocation_params.dir / (os.environ.get("LEMMACHECK_STORE") or ".lemmacheck")
    is_writable = os.access(folder if folder.is_dir() else folder.parent, os.W_OK)
    return folder if watch.is_on and is_writable and not folder.is_file() else None


def _ids_among_arguments(config: pytest.Config) -> Iterator[str]:
    """Pytest would take the end of `file.py::paper.lemma-3` for the name of a function."""
    for index, argument in enumerate(config.args):
        file, _, name = argument.partition("::")
        if is_claim_id(name):
            config.args[index] = file
            yield name
