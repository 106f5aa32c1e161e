"""Wire a run into pytest: read the options, and choose this process's roles."""

import math
import shutil
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pytest

from theory.errors import InputError
from theory.harness.profiles import PROFILES, Profile
from theory.harness.results import Results, read_results
from theory.harness.scenario import Scenario
from theory.harness.scenario_files import load_scenario

BAD_INPUT = 2


@dataclass(frozen=True)
class Options:
    scenario: Scenario
    profile: Profile
    seed: int
    only: tuple[str, ...]
    controls: bool
    experiments: bool
    out: Path
    baseline: Results | None
    scratch: Path
    """A folder that the controller and its workers share, and that goes when the run ends."""


def switch_on(config: pytest.Config) -> None:
    from theory.harness.pytest_checker import Checker
    from theory.harness.pytest_reporter import Reporter

    worker_input: dict[str, Any] | None = getattr(config, "workerinput", None)
    if worker_input is None:
        scratch = Path(tempfile.mkdtemp(prefix="lemmacheck-"))
        config.add_cleanup(lambda: shutil.rmtree(scratch, ignore_errors=True))
    else:
        scratch = Path(worker_input["lemmacheck"])
    try:
        options = _read_options(config, scratch)
    except InputError as error:
        pytest.exit(str(error), returncode=BAD_INPUT)
    config.pluginmanager.register(Checker(options), "lemmacheck-checker")
    if worker_input is None:
        config.pluginmanager.register(Reporter(options), "lemmacheck-reporter")


def _read_options(config: pytest.Config, scratch: Path) -> Options:
    given = config.option
    profile = PROFILES[given.lemma_profile or "default"]
    if given.lemma_timeout is not None:
        if not 0 < given.lemma_timeout < math.inf:
            raise InputError(f"timeout {given.lemma_timeout}: give a positive number of seconds.")
        profile = replace(profile, timeout=given.lemma_timeout)
    out = Path(given.lemma_out) if given.lemma_out else config.rootpath / "reports"
    if any(folder.is_file() for folder in (out, *out.parents)):
        raise InputError(f"{out}: is not a folder. Name a folder for the report.")
    return Options(
        scenario=load_scenario(given.lemma_scenario or "default"),
        profile=profile,
        seed=given.lemma_seed or 0,
        only=tuple(given.lemma_only or ()),
        controls=bool(given.lemma_controls),
        experiments=bool(given.lemma_experiments),
        out=out,
        baseline=read_results(Path(given.lemma_baseline)) if given.lemma_baseline else None,
        scratch=scratch,
    )
