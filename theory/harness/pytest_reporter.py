"""Gather the claims' results, write the report and print the summary. Runs in the controller."""

from typing import Any

import pytest

from theory.errors import LemmacheckError
from theory.harness.assemble import linked, versions
from theory.harness.diff import as_text, compare
from theory.harness.pytest_checker import MANIFEST, Manifest
from theory.harness.pytest_session import BAD_INPUT, Options
from theory.harness.results import ClaimResult, Results
from theory.harness.summary import summary


class Reporter:
    def __init__(self, options: Options) -> None:
        self.options = options
        self.arrived: dict[str, ClaimResult] = {}
        self.ended: set[str] = set()
        self.lines: list[str] = []

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput["lemmacheck"] = str(self.options.scratch)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self.ended.add(report.nodeid)
        if text := getattr(report, "lemmacheck", None):
            self.arrived[report.nodeid] = ClaimResult.model_validate_json(text)

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        path = self.options.scratch / MANIFEST
        if not path.exists():
            return
        manifest = Manifest.model_validate_json(path.read_text(encoding="utf-8"))
        if not self.ended & manifest.lost.keys():
            return
        stopped_early = session.config.option.maxfail and manifest.lost.keys() - self.ended
        if stopped_early or session.exitstatus == pytest.ExitCode.INTERRUPTED:
            self.lines = ["The run was cut short, so the last report is left as it was."]
            return
        try:
            if not self._report(self._results(manifest)):
                session.exitstatus = pytest.ExitCode.TESTS_FAILED
        except LemmacheckError as error:
            self.lines.append(f"error: {error}")
            session.exitstatus = BAD_INPUT

    @pytest.hookimpl(trylast=True)
    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self.lines:
            terminalreporter.section("verdicts")
            for line in self.lines:
                terminalreporter.line(line)

    def _results(self, manifest: Manifest) -> Results:
        options = self.options
        papers = {
            name: paper.model_copy(
                update={"audit": options.scenario.section(name).audit(manifest.values[name])}
            )
            for name, paper in manifest.papers.items()
        }
        claims = (self.arrived.get(node, lost) for node, lost in manifest.lost.items())
        return Results(
            scenario=options.scenario,
            seed=options.seed,
            profile=options.profile.name,
            versions=versions(),
            partial=manifest.partial,
            experiments=options.experiments,
            paths=manifest.paths,
            papers=papers,
            claims=linked(claims, manifest.graph),
        )

    def _report(self, results: Results) -> bool:
        """Write the report, and say whether all is well."""
        from theory.report import publish

        self.lines = list(summary(results))
        well = not results.broken_assumptions() and not any(c.fails for c in results.claims)
        if self.options.baseline is not None:
            changes = compare(self.options.baseline, results)
            results = results.model_copy(update={"changes": changes})
            self.lines += ["", *as_text(changes)]
            well &= not changes.regressed
        self.lines += ["", f"Report: {publish(results, self.options.out)}"]
        return well
