"""Collect claims as pytest items and run them. Under xdist this happens in the workers."""

import faulthandler
import os
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any

import pytest
from pydantic import BaseModel, ConfigDict

from theory._files import write_text
from theory.claims import discovery
from theory.claims.catalog import matches
from theory.claims.declaration import Claim, StepClaims, is_experiment
from theory.claims.run import Run
from theory.errors import InputError
from theory.plugin.options import VERIFY_INI, Options
from theory.report.summary import describe
from theory.results.records import ClaimResult, PaperInfo
from theory.results.scenario import Scenario
from theory.scenarios.checking import values_of
from theory.simulate.store import Store

MANIFEST = "manifest.json"
# A check stuck in compiled code never sees its timeout. Its worker is ended a little later.
_GRACE_SECONDS = 10
_LOST = "its worker died: it crashed, was killed, or hung past the time limit"


class Manifest(BaseModel):
    """What was collected, so that the controller can account for claims that never report."""

    # An infinite parameter has to come back as a number.
    model_config = ConfigDict(ser_json_inf_nan="strings")

    problem: str | None = None
    """Why the claims cannot be run at all."""
    lost: dict[str, ClaimResult] = {}
    """By node id, the result to record if none arrives."""
    graph: dict[str, list[str]] = {}
    papers: dict[str, PaperInfo] = {}
    values: dict[str, dict[str, float]] = {}
    paths: list[str] = []


class ClaimItem(pytest.Item):
    run: Run
    result: ClaimResult | None = None

    def __init__(self, *, claim: Claim, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.claim = claim

    def runtest(self) -> None:
        self.result = result = self._check()
        found = describe(result.counterexample) if result.counterexample else ""
        if result.fails:
            headline = "control missed" if result.control == "missed" else result.verdict
            pytest.fail(f"{headline}: {result.reason or found}\n{result.reproduce}", pytrace=False)
        if result.verdict == "refuted":
            pytest.xfail(f"recorded erratum: {found}")
        if result.verdict != "holds":
            pytest.skip(f"{result.verdict}: {result.reason}")

    def _check(self) -> ClaimResult:
        from theory.claims.runner import run_claim

        claim = self.run.catalog.claims[self.claim.id]
        if not hasattr(self.config, "workerinput"):
            return run_claim(claim, self.run)
        limit = self.run.profile.timeout * (1 + self.run.controls)
        faulthandler.dump_traceback_later(limit + min(limit, _GRACE_SECONDS), exit=True, file=2)
        try:
            return run_claim(claim, self.run)
        finally:
            faulthandler.cancel_dump_traceback_later()

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.claim.line - 1, self.claim.id


class ClaimFile(pytest.Module):
    """A file as `lemmacheck verify` collects it: its claims alone, and imported only once."""

    scenario: Scenario

    def collect(self) -> Iterator[ClaimItem]:
        for value in list(vars(discovery.import_file(self.path)).values()):
            yield from _items(self, value, self.scenario)


def _items(parent: pytest.Collector, value: object, scenario: Scenario) -> list[ClaimItem]:
    if not isinstance(value, Claim | StepClaims):
        return []
    claims = [value] if isinstance(value, Claim) else value.expand(scenario)
    return [ClaimItem.from_parent(parent, name=each.id, claim=each) for each in claims]


class Checker:
    def __init__(self, options: Options) -> None:
        self.options = options
        self.files: list[Path] = []
        """Where claims were collected, selected or not."""

    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        return (is_experiment(collection_path) and not self.options.experiments) or None

    def pytest_pycollect_makemodule(
        self, module_path: Path, parent: pytest.Collector
    ) -> ClaimFile | None:
        if parent.config.inipath != VERIFY_INI:
            return None
        file = ClaimFile.from_parent(parent, path=module_path)
        file.scenario = self.options.scenario
        return file

    def pytest_pycollect_makeitem(
        self, collector: pytest.Module, obj: object
    ) -> list[ClaimItem] | None:
        return _items(collector, obj, self.options.scenario) or None

    def pytest_itemcollected(self, item: pytest.Item) -> None:
        if isinstance(item, ClaimItem):
            self.files.append(item.path.resolve())

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(
        self, config: pytest.Config, items: list[pytest.Item]
    ) -> None:
        claims = [item for item in items if isinstance(item, ClaimItem)]
        # A claim that another file imports is collected twice, and runs once.
        wanted = {
            item.claim.id: item for item in claims if matches(item.claim.id, self.options.only)
        }
        selected = self._prepare(config, list(wanted.values())) if wanted else []
        config.hook.pytest_deselected(items=[item for item in claims if item not in selected])
        items[:] = [item for item in items if item in selected or not isinstance(item, ClaimItem)]

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, Any, Any]:
        report = yield
        if isinstance(item, ClaimItem) and item.result and call.when == "call":
            report.lemmacheck = item.result.model_dump_json()  # xdist can carry only plain data.
        return report

    def _prepare(self, config: pytest.Config, items: list[ClaimItem]) -> list[ClaimItem]:
        """Tell the controller what is coming. Return the items that can run."""
        try:
            run = self._run()
        except InputError as error:
            items, manifest = [], Manifest(problem=str(error))
        else:
            manifest = _manifest(items, run)
        for item in items:
            item.run = run
        try:
            write_text(self.options.scratch / MANIFEST, manifest.model_dump_json())
        except InputError as error:
            # With the disk full, a failed collection is a worker's only way to be heard.
            failure = pytest.CollectReport("lemmacheck", "failed", str(error), None)
            config.hook.pytest_collectreport(report=failure)
            return []
        return items

    def _run(self) -> Run:
        options, files = self.options, list(dict.fromkeys(self.files))
        shipped = all(discovery.SHIPPED in file.parents for file in files)
        folders = [] if shipped else dict.fromkeys(file.parent for file in files)
        return Run(
            scenario=options.scenario,
            catalog=discovery.load_catalog(
                files, options.scenario, experiments=options.experiments
            ),
            profile=options.profile,
            seed=options.seed,
            store=Store(options.scratch),
            controls=options.controls,
            experiments=options.experiments,
            paths=tuple(map(os.path.relpath, folders)),
        )


def _manifest(items: list[ClaimItem], run: Run) -> Manifest:
    papers = [run.catalog.paper(name) for name in sorted({item.claim.paper for item in items})]
    lost = {
        item.nodeid: item.claim.result("error", _LOST).model_copy(
            update={"reproduce": run.command(item.claim.id)}
        )
        for item in items
    }
    return Manifest(
        lost=lost,
        graph={name: list(claim.uses) for name, claim in run.catalog.claims.items()},
        papers={
            paper.name: PaperInfo(title=paper.title, authors=paper.authors, version=paper.version)
            for paper in papers
        },
        values={paper.name: values_of(run.scenario, paper) for paper in papers},
        paths=list(run.paths),
    )
