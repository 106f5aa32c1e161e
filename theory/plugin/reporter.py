"""Gather the claims' results, write the report and print the summary. Runs in the controller."""

import platform
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from importlib.metadata import version
from typing import Any

import pytest

from theory import outputs
from theory.errors import Inconclusive, LemmacheckError
from theory.orders.audit import Audit
from theory.plugin.manifest import MANIFEST, Manifest
from theory.plugin.options import Options
from theory.report.changes import as_text
from theory.report.publishing import publish
from theory.report.summary import summary
from theory.results.links import linked
from theory.results.records import ClaimResult, Proposal, Results
from theory.results.scenario import Section
from theory.scenarios.idle import idle_edits
from theory.studies.diff import compare, have_a_claim_in_common
from theory.studies.repair.preview import first_proposal

# 130 is the shells' status for Ctrl-C. Pytest's own is 2, which here means bad input.
_FAILED, _BAD_INPUT, _INTERRUPTED = 1, 2, 130
# So many seconds are worth a line on how to save them.
_A_WAIT = 3
_PACKAGES = ("lemmacheck", "numpy", "scipy", "cvxpy", "hypothesis", "z3-solver")


class Reporter:
    def __init__(self, options: Options) -> None:
        self.options, self.run = options, options.run
        self.arrived: dict[str, ClaimResult] = {}
        self._awaited = Manifest()
        self.reused = 0
        self.lines: list[str] = []
        self.problem: str | None = None
        self.cut_short_by: int | None = None
        """The status to end with, whatever pytest makes of it."""

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput["lemmacheck_scenario"] = self.run.scenario.model_dump_json()

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if text := getattr(report, "lemmacheck", None):
            result = ClaimResult.model_validate_json(text)
            self.arrived[result.id] = result
            # Into the store, while the workers are still busy. An error comes again later.
            with suppress(LemmacheckError):
                if len(self.arrived) == 1:
                    self._awaited = self._manifest()
                    self._audits(self._awaited)
                if self._has_all_of(result.paper):
                    self._proposal(self._awaited, result.paper)
            if getattr(report, "lemmacheck_reused", False):
                self.reused += 1
            else:
                from theory.report.page import draw_ahead  # It is slow to import.

                draw_ahead(result, self.run.store)

    def pytest_keyboard_interrupt(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        # Pytest stops itself by subclasses, and `pytest.exit` may ask for the status 0.
        self.cut_short_by = _INTERRUPTED if excinfo.type is KeyboardInterrupt else _FAILED

    def pytest_internalerror(self) -> None:
        self.cut_short_by = pytest.ExitCode.INTERNAL_ERROR

    @pytest.hookimpl(tryfirst=True)  # Or it would wait for the workers to exit.
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        manifest, given = self._manifest(), session.config.option
        unfinished = manifest.due.keys() - self.arrived.keys()
        stopped = session.exitstatus == pytest.ExitCode.INTERRUPTED or (
            given.maxfail and unfinished
        )
        self.problem = manifest.problem
        if not manifest.due or given.collectonly or given.setuponly:
            if self.cut_short_by == pytest.ExitCode.INTERNAL_ERROR:
                session.exitstatus = self.cut_short_by
        elif self.cut_short_by or stopped:
            self.lines = ["The run was cut short, so the last report is left as it was."]
            session.exitstatus = self.cut_short_by or _FAILED
        elif not unfinished and all(each.is_skipped for each in self.arrived.values()):
            self.lines = ["Every claim was skipped, so the last report is left as it was."]
        else:
            try:
                if not self._report(self._results(manifest), manifest):
                    session.exitstatus = _FAILED
            except LemmacheckError as error:
                self.problem = str(error)
        if self.problem:
            session.exitstatus = _BAD_INPUT

    @pytest.hookimpl(trylast=True)
    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self.lines:
            terminalreporter.section("verdicts")
            for line in self.lines:
                terminalreporter.line(line)

    def pytest_unconfigure(self) -> None:
        self.run.store.prune()
        if self.problem:
            print(f"error: {self.problem}", file=sys.stderr)

    def _manifest(self) -> Manifest:
        path = self.options.scratch / MANIFEST
        return Manifest.model_validate_json(path.read_bytes()) if path.exists() else Manifest()

    def _audits(self, manifest: Manifest) -> dict[str, Audit | None]:
        scenario = self.run.scenario.written_out(manifest.papers)
        return {
            name: self.run.store.call(_audit, scenario.section(name), manifest.values[name])
            for name in manifest.papers
        }

    def _has_all_of(self, paper: str) -> bool:
        return all(id in self.arrived for id, e in self._awaited.due.items() if e.paper == paper)

    def _claims(self, manifest: Manifest) -> list[ClaimResult]:
        return [self.arrived.get(id, lost) for id, lost in manifest.due.items()]

    def _proposal(self, manifest: Manifest, paper: str) -> Proposal | None:
        if manifest.is_partial:
            return None
        section = self.run.scenario.written_out(manifest.papers).section(paper)
        claims = [each for each in self._claims(manifest) if each.paper == paper]
        return first_proposal(section, claims, self.run.store)

    def _results(self, manifest: Manifest) -> Results:
        run = replace(self.run, scenario=self.run.scenario.written_out(manifest.papers))
        claims, audits = self._claims(manifest), self._audits(manifest)
        papers = {
            name: paper.model_copy(
                update={
                    "audit": audits[name],
                    "edited": self._edited(name),
                    "proposal": self._proposal(manifest, name),
                }
            )
            for name, paper in manifest.papers.items()
        }
        checked = {id.partition(".")[0] for id in manifest.graph}
        read = {f"{claim.paper}.{table}" for claim in claims for table in claim.reads}
        # A claim that was left out, or ended early, might have read more.
        unsure = (
            checked
            if manifest.is_partial
            else {c.paper for c in claims if c.verdict in ("error", "inconclusive")}
        )
        return Results(
            scenario=run.scenario,
            seed=run.seed,
            profile=run.profile.name,
            versions={name: version(name) for name in _PACKAGES}
            | {"python": platform.python_version()},
            partial=manifest.is_partial,
            experiments=run.experiments,
            paths=manifest.paths,
            papers=papers,
            claims=linked(claims, manifest.graph),
            warnings=list(idle_edits(run.scenario, checked, read, unsure)),
        )

    def _on_reuse(self, results: Results, undeclared: list[str]) -> Iterator[str]:
        if self.reused:
            count = f"{self.reused} of {len(results.claims)} claims"
            yield f"{count} reused from earlier runs. --fresh checks them again."
        for paper in undeclared:
            if (seconds := sum(c.seconds for c in results.claims if c.paper == paper)) > _A_WAIT:
                yield (
                    f"{paper} took {seconds:.0f} s. To reuse its verdicts, declare the files that "
                    f'it reads, if any: Paper("{paper}", …, inputs=["data/*.csv"]).'
                )

    def _edited(self, paper: str) -> list[str] | None:
        own = self.options.own_scenario
        return self.run.scenario.section(paper).edits_of(own.section(paper)) if own else None

    def _report(self, results: Results, manifest: Manifest) -> bool:
        """Write the report, and say whether all is well."""
        self.lines = [*summary(results)]
        if remarks := [*self._on_reuse(results, manifest.undeclared)]:
            self.lines += ["", *remarks]
        well = not results.broken_assumptions() and not any(c.fails for c in results.claims)
        if self.options.baseline is not None:
            changes = compare(self.options.baseline, results)
            results = results.model_copy(update={"changes": changes})
            self.lines += ["", *as_text(changes)]
            if not have_a_claim_in_common(self.options.baseline, results):
                self.lines.append("warning: the baseline has no claim in common with this run.")
            well &= not changes.regressed
            if kept := self.options.spare_baseline(partial=results.partial):
                text = self.options.baseline.model_dump_json(indent=1) + "\n"
                outputs.write(outputs.Output(kept, "json", text))
                self.lines.append(f"This run replaces its baseline, which is kept as {kept}.")
        kind = "Report of the selected claims" if results.partial else "Report"
        page, warnings = publish(results, self.options.out, self.run.store)
        self.lines += [f"warning: {each}" for each in warnings]
        self.lines += ["", f"{kind}: {page}"]
        if page.parent != self.options.out:
            self.lines.append(f"The full results in {self.options.out} are left as they were.")
        return well


def _audit(section: Section, values: dict[str, float]) -> Audit | None:
    try:
        return section.audit(values)
    except Inconclusive:  # The verdicts are still worth a report.
        return None
