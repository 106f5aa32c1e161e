"""Collect claims as pytest items and run them. Under xdist this happens in the workers."""

import faulthandler
import os
from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest

from theory._files import write_text
from theory.errors import InputError
from theory.harness import discovery
from theory.harness.catalog import build_catalog, matches
from theory.harness.claims import Claim, StepClaims, is_experiment
from theory.harness.pytest_session import Options
from theory.harness.results import ClaimResult, PaperInfo, Record
from theory.harness.run import Run
from theory.harness.sharing import Store
from theory.harness.summary import describe

MANIFEST = "manifest.json"
# A check stuck in compiled code never sees its timeout. Its worker is ended this much later.
_GRACE_SECONDS = 10


class Manifest(Record):
    """What was collected, so that the controller can account for claims that never report."""

    lost: dict[str, ClaimResult]
    """By node id, the result to record if none arrives."""
    graph: dict[str, list[str]]
    papers: dict[str, PaperInfo]
    values: dict[str, dict[str, float]]
    paths: list[str]
    partial: bool


class ClaimItem(pytest.Item):
    run: Run
    problem: str | None = None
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
        from theory.harness.runner import run_claim

        if self.problem:
            return self.claim.result("error", self.problem)
        if hasattr(self.config, "workerinput"):
            limit = self.run.profile.timeout * (1 + self.run.controls) + _GRACE_SECONDS
            faulthandler.dump_traceback_later(limit, exit=True, file=2)
        try:
            return run_claim(self.run.catalog.claims[self.claim.id], self.run)
        finally:
            faulthandler.cancel_dump_traceback_later()

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.claim.line - 1, self.claim.id


class Checker:
    def __init__(self, options: Options) -> None:
        self.options = options

    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        return (is_experiment(collection_path) and not self.options.experiments) or None

    def pytest_pycollect_makeitem(
        self, collector: pytest.Module, obj: object
    ) -> list[ClaimItem] | None:
        if not isinstance(obj, Claim | StepClaims):
            return None
        claims = [obj] if isinstance(obj, Claim) else obj.expand(self.options.scenario)
        return [ClaimItem.from_parent(collector, name=each.id, claim=each) for each in claims]

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(
        self, config: pytest.Config, items: list[pytest.Item]
    ) -> None:
        unwanted = [
            item
            for item in items
            if isinstance(item, ClaimItem) and not matches(item.claim.id, self.options.only)
        ]
        config.hook.pytest_deselected(items=unwanted)
        items[:] = [item for item in items if item not in unwanted]
        if selected := [item for item in items if isinstance(item, ClaimItem)]:
            self._prepare(selected)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, Any, Any]:
        report = yield
        if isinstance(item, ClaimItem) and item.result and call.when == "call":
            report.lemmacheck = item.result.model_dump_json()  # xdist can carry only plain data.
        return report

    def _prepare(self, items: list[ClaimItem]) -> None:
        options, problem = self.options, None
        files = list(dict.fromkeys(item.path.resolve() for item in items))
        try:
            catalog = discovery.load_catalog(
                files, options.scenario, experiments=options.experiments
            )
        except InputError as error:
            catalog, problem = build_catalog([], {}, options.scenario), str(error)
        own = dict.fromkeys(file.parent for file in files if discovery.SHIPPED not in file.parents)
        run = Run(
            scenario=options.scenario,
            catalog=catalog,
            profile=options.profile,
            seed=options.seed,
            store=Store(options.scratch),
            controls=options.controls,
            experiments=options.experiments,
            paths=tuple(os.path.relpath(folder) for folder in own),
        )
        for item in items:
            item.run, item.problem = run, problem
        write_text(options.scratch / MANIFEST, _manifest(items, run).model_dump_json())


def _manifest(items: list[ClaimItem], run: Run) -> Manifest:
    papers = [run.catalog.paper(name) for name in sorted({item.claim.paper for item in items})]
    lost = {
        item.nodeid: item.claim.result("error", "the worker that ran it died").model_copy(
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
        values={paper.name: run.scenario.values(paper) for paper in papers},
        paths=list(run.paths),
        partial={item.claim.id for item in items} != run.catalog.claims.keys(),
    )
