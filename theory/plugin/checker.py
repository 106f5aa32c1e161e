"""Check the claims, and turn each verdict into pytest's outcome. Under xdist, in the workers."""

import faulthandler
import gc
from collections.abc import Generator
from dataclasses import replace
from types import TracebackType
from typing import Any

import pytest

from theory._files import write_text
from theory.claims.attempt import Attempt
from theory.claims.declaration import Claim
from theory.claims.reuse import Kept, sources_in
from theory.claims.runner import run_attempt
from theory.errors import InputError
from theory.plugin.collector import Collector
from theory.plugin.manifest import MANIFEST, Manifest
from theory.plugin.options import Options
from theory.results.records import ClaimResult, PaperInfo, Verdict, storable
from theory.scenarios.checking import values_of

# A check stuck in compiled code never sees its timeout. Its worker is ended a little later.
_GRACE_SECONDS = 10
_LOST = "its worker died: it crashed, was killed, or hung past the time limit"
_UNCOLLECTED = (
    "pytest did not run it. A class of claims needs a name that starts with Test, no __init__, "
    "and no base in unittest."
)


class Checker(Collector):
    def __init__(self, options: Options) -> None:
        super().__init__(options.run, options.only)
        self._options = options
        self._results: dict[pytest.Item, ClaimResult] = {}
        self._reused: set[pytest.Item] = set()

    def judge(self, item: pytest.Item, attempt: Attempt) -> None:
        __tracebackhide__ = True
        if hasattr(item.config, "workerinput"):
            limit = self.run.profile.timeout * (1 + self.run.controls)
            faulthandler.dump_traceback_later(limit + min(limit, _GRACE_SECONDS), exit=True, file=2)
            item.addfinalizer(faulthandler.cancel_dump_traceback_later)
        kept = Kept(attempt)
        if result := kept.recall():
            self._reused.add(item)
        else:
            kept.keep(result := run_attempt(attempt))
        self._results[item] = result
        found = str(result.counterexample) if result.counterexample else ""
        if result.fails:
            headline = "control missed" if result.control == "missed" else result.standing
            message = f"{result.id}: {headline}: {result.reason or found}\n{result.reproduce}"
            failure = pytest.fail.Exception(message, pytrace=False)
            raise failure.with_traceback(_ending_in_the_check(attempt.traceback))
        if result.verdict == "refuted" or result.suspect:
            pytest.xfail(f"recorded erratum: {found or result.reason}")
        if result.verdict != "holds":
            pytest.skip(f"{result.verdict}: {result.reason}")

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, Any, Any]:
        report = yield
        is_outcome = call.when == "call" or (call.when == "setup" and not report.passed)
        if item not in self.claims or not is_outcome:
            return report
        if (result := self._results.pop(item, None)) is None:  # A mark or a fixture has ended it.
            claim = self.run.catalog.claims[self.claims[item].id]
            said = call.excinfo and call.excinfo.value
            if report.skipped:
                result = self._bare(claim, "inconclusive", f"skipped: {said}")
            else:
                name = getattr(said, "argname", None)
                cause = f"there is no fixture {name}" if name else repr(said)
                result = self._bare(claim, "error", f"it could not be set up: {cause}")
        if result.fails and report.skipped:
            result = storable(result.model_copy(update={"xfail": report.wasxfail}))
        report.lemmacheck = result.model_dump_json()  # xdist can carry only plain data.
        report.lemmacheck_reused = item in self._reused
        return report

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_finish(self, session: pytest.Session) -> None:
        """Tell the controller what is coming."""
        if due := self.due(session.config):
            self._check_destination(session, partial=len(due) < len(self.run.catalog.claims))
        if self.claims and self.run.store.lasting:
            self.run = replace(self.run, sources=sources_in(self.run.catalog))
        if hasattr(session.config, "workerinput"):
            gc.freeze()  # Or every collection of garbage goes through all that was imported.
        try:
            write_text(self._options.scratch / MANIFEST, self._manifest(session).model_dump_json())
        except InputError as error:
            # With the disk full, a failed collection is a worker's only way to be heard.
            failure = pytest.CollectReport("lemmacheck", "failed", str(error), None)
            session.config.hook.pytest_collectreport(report=failure)
            session.items.clear()

    def pytest_sessionfinish(self) -> None:
        self.run.store.flush()

    def _check_destination(self, session: pytest.Session, *, partial: bool) -> None:
        try:
            if not (session.config.option.collectonly or session.config.option.setuponly):
                self._options.spare_baseline(partial=partial)
        except InputError as error:
            self.problem = str(error)
            session.items.clear()

    def _manifest(self, session: pytest.Session) -> Manifest:
        if self.problem:
            return Manifest(problem=self.problem)
        run, due = self.run, self.due(session.config)
        running = {self.claims[item].id for item in session.items if item in self.claims}
        papers = [run.catalog.paper(name) for name in sorted({claim.paper for claim in due})]
        return Manifest(
            due={
                c.id: self._bare(c, "error", _LOST if c.id in running else _UNCOLLECTED)
                for c in due
            },
            graph={name: list(claim.uses) for name, claim in run.catalog.claims.items()},
            papers={
                paper.name: storable(
                    PaperInfo(
                        title=paper.title,
                        authors=paper.authors,
                        version=paper.version,
                        macros=paper.macros,
                        rules=dict(paper.rules),
                    )
                )
                for paper in papers
            },
            values={paper.name: values_of(run.scenario, paper) for paper in papers},
            paths=list(run.paths),
            undeclared=[paper.name for paper in papers if paper.inputs is None],
        )

    def _bare(self, claim: Claim, verdict: Verdict, reason: str) -> ClaimResult:
        command = self.run.command(claim.id)
        return storable(claim.result(verdict, reason).model_copy(update={"reproduce": command}))


def _ending_in_the_check(traceback: TracebackType | None) -> TracebackType | None:
    """So that --pdb stops in the user's frame. It overlooks a module's `__tracebackhide__`."""
    entry, last = traceback, None
    while entry:
        last = last if entry.tb_frame.f_globals.get("__tracebackhide__") else entry
        entry = entry.tb_next
    if last:
        last.tb_next = None
    return traceback
