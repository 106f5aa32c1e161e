"""What pytest loads in every project. It adds options, and waits for one of them or for a claim."""

import os
import re
import secrets
import sys
import tempfile
from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest

from _lemmacheck import name_clash

_ROLES = ("lemmacheck-checker", "lemmacheck-reporter")
_TOKEN = pytest.StashKey[str]()
_PROFILES = ("quick", "default", "thorough")


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("lemmacheck", "read the scenario before collecting", type="bool", default=False)
    add = parser.getgroup("lemmacheck", "Lemmacheck (write options as --name=value)").addoption
    add("--lemma-scenario", metavar="S", help="a shipped scenario's name, or a TOML file")
    add("--lemma-out", metavar="DIR", help="where the report goes (default: reports)")
    add("--lemma-only", metavar="GLOB", action="append", help="check only the matching claim ids")
    add("--lemma-profile", type=str.lower, choices=_PROFILES, help="how hard to try")
    add("--lemma-seed", metavar="N", type=int, help="the run's seed (default: 0)")
    add("--lemma-baseline", metavar="FILE", help="compare with an earlier results.json")
    add("--lemma-timeout", metavar="SECONDS", type=float, help="the time that one claim may take")
    add("--lemma-controls", action="store_true", default=None, help="also run each control")
    add("--lemma-experiments", action="store_true", default=None, help="also run the experiments")
    add("--lemma-fresh", action="store_true", default=None, help="reuse nothing from earlier runs")


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config: pytest.Config) -> None:
    handed = getattr(config, "workerinput", {})
    config.stash[_TOKEN] = handed.get("lemmacheck_token") or secrets.token_hex(8)
    given = (value for name, value in vars(config.option).items() if name.startswith("lemma_"))
    if config.getini("lemmacheck") or any(value is not None for value in given):
        _switch_on(config)


@pytest.hookimpl(tryfirst=True)
def pytest_pycollect_makeitem(collector: pytest.Collector, name: str, obj: object) -> Any:
    """At the first claim, switch on and have it collected again."""
    declaration = sys.modules.get("theory.claims.declaration")
    if _is_on(collector.config) or not (declaration and declaration.declares(name, obj)):
        return None
    _switch_on(collector.config, collector)
    return collector.ihook.pytest_pycollect_makeitem(collector=collector, name=name, obj=obj)


@pytest.hookimpl(optionalhook=True)
def pytest_configure_node(node: Any) -> None:
    node.workerinput["lemmacheck_token"] = node.config.stash[_TOKEN]
    node.workerinput["lemmacheck_parent"] = os.getpid()


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_node_collection_finished(node: Any) -> None:
    """The controller collects nothing. A worker that has met a claim leaves a folder."""
    if scratch_of(node.config).exists():
        _switch_on(node.config)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector: pytest.Collector) -> Generator[None, Any, Any]:
    report = yield
    if report.failed and re.search(r"(from|module|named) 'theory\b", report.longreprtext):
        # An error of the user's own `theory` is none of our business.
        is_ours = "theory.plugin" in sys.modules or re.search(
            r"\b(step_)?claims?\b|theory\.strategies", report.longreprtext
        )
        if is_ours and (clash := name_clash(collector.path.parent, Path.cwd())):
            report.longrepr = clash
    return report


def scratch_of(config: pytest.Config) -> Path:
    """The folder that a run's controller and workers share. It need not exist yet."""
    return Path(tempfile.gettempdir(), f"lemmacheck-{config.stash[_TOKEN]}")


def _is_on(config: pytest.Config) -> bool:
    return any(map(config.pluginmanager.has_plugin, _ROLES))


def _switch_on(config: pytest.Config, collector: pytest.Collector | None = None) -> None:
    if _is_on(config):
        return
    if not (problem := name_clash()):
        from theory import InputError
        from theory.plugin.roles import take_roles

        try:
            take_roles(config, scratch_of(config))
            return
        except InputError as error:
            problem = str(error)
    if collector:
        raise collector.CollectError(problem)
    pytest.exit(problem, returncode=2)
