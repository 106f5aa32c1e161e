"""A run's options, read from pytest's."""

import math
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

import pytest

from theory._files import check_writable
from theory.errors import InputError
from theory.results.records import Results, read_results
from theory.results.scenario import Scenario
from theory.scenarios.files import load_scenario, scenario_beside
from theory.search.profiles import PROFILES, Profile

BAD_INPUT = 2
VERIFY_INI = Path(__file__).with_name("verify.ini")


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
    replaces_baseline: bool
    scratch: Path
    """A folder that the controller and its workers share, and that goes when the run ends."""

    def for_workers(self) -> dict[str, str]:
        """Workers read no file: one that starts late must not see an edit made since."""
        return {"scenario": self.scenario.model_dump_json(), "scratch": str(self.scratch)}


def read_options(config: pytest.Config, handed: dict[str, str] | None) -> Options:
    given = config.option
    profile = PROFILES[given.lemma_profile or "default"]
    if given.lemma_timeout is not None:
        if not 0 < given.lemma_timeout < math.inf:
            raise InputError(f"timeout {given.lemma_timeout}: give a positive number of seconds.")
        profile = replace(profile, timeout=given.lemma_timeout)
    out = Path(given.lemma_out) if given.lemma_out else config.rootpath / "reports"
    if handed:
        scenario, baseline = Scenario.model_validate_json(handed["scenario"]), None
    else:
        check_writable(out)
        paths = (Path(argument.partition("::")[0]) for argument in config.args)
        scenario = load_scenario(given.lemma_scenario or scenario_beside(paths))
        baseline = read_results(Path(given.lemma_baseline)) if given.lemma_baseline else None
    return Options(
        scenario=scenario,
        profile=profile,
        seed=given.lemma_seed or 0,
        only=tuple(given.lemma_only or ()),
        controls=bool(given.lemma_controls),
        experiments=bool(given.lemma_experiments),
        out=out,
        baseline=baseline,
        replaces_baseline=Path(given.lemma_baseline or "").resolve()
        == out.resolve() / "results.json",
        scratch=Path(handed["scratch"]) if handed else _scratch(config),
    )


def temporary_root() -> str:
    try:
        return tempfile.gettempdir()
    except OSError:
        raise InputError("No temporary folder can be written. Free space, or set TMPDIR.") from None


def _scratch(config: pytest.Config) -> Path:
    folder = tempfile.TemporaryDirectory(
        prefix="lemmacheck-", dir=temporary_root(), ignore_cleanup_errors=True
    )
    config.add_cleanup(folder.cleanup)
    return Path(folder.name)
