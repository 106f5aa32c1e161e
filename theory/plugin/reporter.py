"""Gather the claims' results, write the report and print the summary. Runs in the controller."""

import platform
import sys
from importlib.metadata import version
from typing import Any

import pytest

from theory._files import write_text
from theory.errors import Inconclusive, LemmacheckError
from theory.orders.audit import Audit
from theory.plugin.checker import MANIFEST, Manifest
from theory.plugin.options import BAD_INPUT, Options
from theory.report.changes import as_text
from theory.report.page import publish
from theory.report.summary import summary
from theory.results.links import linked
from theory.results.records import ClaimResult, Results
from theory.studies.diff import compare

# The shells' status for Ctrl-C. Pytest's own is 2, which here means bad input.
_INTERRUPTED = 130
_PACKAGES = ("lemmacheck", "numpy", "scipy", "cvxpy", "hypothesis", "z3-solver")


class Reporter:
    def __init__(self, options: Options) -> None:
        self.options = options
        self.arrived: dict[str, ClaimResult] = {}
        self.ended: set[str] = set()
        self.failed: set[str] = set()
        self.lines: list[str] = []
        self.problem: str | None = None
        self.interrupted = False

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput["lemmacheck"] = self.options.for_workers()

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self.ended.add(report.nodeid)
        if report.failed:
            self.failed.add(report.nodeid)
        if text := getattr(report, "lemmacheck", None):
            self.arrived[report.nodeid] = ClaimResult.model_validate_json(text)

    def pytest_keyboard_interrupt(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        self.interrupted = excinfo.type is KeyboardInterrupt  # Pytest stops itself by subclasses.

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        path = self.options.scratch / MANIFEST
        if not path.exists():
            return
        manifest = Manifest.model_validate_json(path.read_text(encoding="utf-8"))
        # Pytest may end a claim without running it, as under --setup-only or a skip mark.
        passed_over = self.ended - self.failed - self.arrived.keys()
        due = {node: lost for node, lost in manifest.lost.items() if node not in passed_over}
        if manifest.problem:
            self.problem = manifest.problem
        elif _was_cut_short(session, unfinished=bool(due.keys() - self.ended)):
            self.lines = ["The run was cut short, so the last report is left as it was."]
            if self.interrupted:
                session.exitstatus = _INTERRUPTED
            elif self.failed:
                session.exitstatus = pytest.ExitCode.TESTS_FAILED
        elif due.keys() & self.ended:
            claims = [self.arrived.get(node, lost) for node, lost in due.items()]
            try:
                if not self._report(self._results(manifest, claims)):
                    session.exitstatus = pytest.ExitCode.TESTS_FAILED
            except LemmacheckError as error:
                self.problem = str(error)
        if self.problem:
            session.exitstatus = BAD_INPUT

    @pytest.hookimpl(trylast=True)
    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self.lines:
            terminalreporter.section("verdicts")
            for line in self.lines:
                terminalreporter.line(line)

    def pytest_unconfigure(self) -> None:
        if self.problem:
            print(f"error: {self.problem}", file=sys.stderr)

    def _results(self, manifest: Manifest, claims: list[ClaimResult]) -> Results:
        options = self.options
        papers = {
            name: paper.model_copy(update={"audit": self._audit(name, manifest.values[name])})
            for name, paper in manifest.papers.items()
        }
        return Results(
            scenario=options.scenario,
            seed=options.seed,
            profile=options.profile.name,
            versions={name: version(name) for name in _PACKAGES}
            | {"python": platform.python_version()},
            partial=len(claims) < len(manifest.graph),
            experiments=options.experiments,
            paths=manifest.paths,
            papers=papers,
            claims=linked(claims, manifest.graph),
        )

    def _audit(self, paper: str, values: dict[str, float]) -> Audit | None:
        try:
            return self.options.scenario.section(paper).audit(values)
        except Inconclusive:  # The verdicts are still worth a report.
            return None

    def _report(self, results: Results) -> bool:
        """Write the report, and say whether all is well."""
        self.lines = list(summary(results))
        well = not results.broken_assumptions() and not any(c.fails for c in results.claims)
        if self.options.baseline is not None:
            changes = compare(self.options.baseline, results)
            results = results.model_copy(update={"changes": changes})
            self.lines += ["", *as_text(changes)]
            well &= not changes.regressed
            if self.options.replaces_baseline:
                kept = self.options.out / "previous.json"
                write_text(kept, self.options.baseline.model_dump_json(indent=1) + "\n")
                self.lines.append(f"This run replaces its baseline, which is kept as {kept}.")
        kind = "Report of the selected claims" if results.partial else "Report"
        self.lines += ["", f"{kind}: {publish(results, self.options.out)}"]
        return well


def _was_cut_short(session: pytest.Session, *, unfinished: bool) -> bool:
    stopped = (pytest.ExitCode.INTERRUPTED, pytest.ExitCode.INTERNAL_ERROR)
    return session.exitstatus in stopped or bool(session.config.option.maxfail and unfinished)
