"""Start pytest for a command, so that commands see claims exactly as pytest does."""

import os
import sys
import tempfile
from collections.abc import Callable, Generator, Sequence
from pathlib import Path
from typing import Any

import pytest

from theory.claims.attempt import Attempt
from theory.claims.catalog import Catalog
from theory.claims.declaration import Claim
from theory.claims.importing import root_of
from theory.claims.run import Run
from theory.claims.runner import run_attempt
from theory.errors import ClaimError, InputError
from theory.plugin.collector import Collector
from theory.plugin.options import VERIFY_INI
from theory.results.records import ClaimResult

Act = Callable[[Attempt], ClaimResult]


def run_pytest(files: Sequence[Path], *options: str, plugins: Sequence[object] = ()) -> int:
    """It takes no configuration from the folder or the environment, only conftest.py files."""
    try:
        tempfile.gettempdir()  # Pytest's own start would end in a traceback without one.
    except OSError:
        raise InputError("No temporary folder can be written. Free space, or set TMPDIR.") from None
    for variable in ("PYTEST_ADDOPTS", "PYTEST_DISABLE_PLUGIN_AUTOLOAD"):
        os.environ.pop(variable, None)
    root = Path(os.path.commonpath([root_of(file) for file in files]))
    top = Path.cwd() if Path.cwd() in root.parents else root
    # As under pytest, a conftest.py may import the files beside it.
    folders = {str(file.parent) for file in files if file.with_name("conftest.py").exists()}
    sys.path += sorted(folders - set(sys.path))
    arguments = [
        *map(str, files),
        *("-c", str(VERIFY_INI), f"--rootdir={root}", f"--confcutdir={top}"),
        *("--import-mode=importlib", "-p", "no:cacheprovider"),
        "--assert=plain",  # Checks hold no asserts, and preparing to rewrite them is slow.
        *("-p", "no:unraisableexception"),  # It ends a session with five garbage collections.
        *("-W", "ignore::pytest.PytestUnknownMarkWarning"),
    ]
    return int(pytest.main([*arguments, *options], plugins=list(plugins)))


class _Quiet(Collector):
    """A session that prints nothing, and keeps what a command needs."""

    act: Act
    selected: list[Claim] | None = None
    result: ClaimResult | None = None

    def start(self, files: Sequence[Path], *options: str) -> list[Claim]:
        status = run_pytest(files, "-p", "no:terminal", *options, plugins=[self])
        if self.problem:
            raise ClaimError(self.problem)
        if status == pytest.ExitCode.INTERRUPTED:
            raise KeyboardInterrupt
        if self.selected is None:
            raise ClaimError("Pytest could not load the checks.")
        return self.selected

    def judge(self, item: pytest.Item, attempt: Attempt) -> None:
        self.result = self.act(attempt)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_make_collect_report(self) -> Generator[None, Any, Any]:
        report = yield
        if report.failed:
            self.problem = self.problem or report.longreprtext
        return report

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, session: pytest.Session, items: list[Any]) -> None:
        if not self.problem:
            super().pytest_collection_modifyitems(session, items)
        # A glob would also select the claim's parts and its repair.
        items[:] = [
            each for each in items if not self.problem and self.claims[each].id in self.only
        ]
        self.selected = self.due(session.config)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if self.result is None and not report.passed:
            self.problem = f"{self.only[0]} could not be set up:\n{report.longreprtext}"


def collect(files: Sequence[Path], run: Run) -> tuple[Catalog, list[Claim]]:
    """The claims of these files with those of their neighbours, and those of the files alone."""
    session = _Quiet(run)
    selected = session.start(files, "--collect-only") if files else []
    return session.run.catalog, selected


def check_one(file: Path, claim_id: str, run: Run, act: Act = run_attempt) -> ClaimResult:
    """Set the claim up, with its fixtures, and act on it."""
    session = _Quiet(run, only=(claim_id,))
    session.act = act
    session.start([file], "--capture=no")
    if session.result is None:
        raise ClaimError(f"{file}: pytest does not run {claim_id}.")
    return session.result
