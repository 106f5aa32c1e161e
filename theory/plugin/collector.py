"""Tie claims to pytest's items. Pytest collects them as it does any test, but for three cases.

A claim that has lost its name, as in a loop, is given one. A claim that several names lead to runs
once. And a method that takes no `self` is a static one.
"""

import functools
import inspect
import os
import re
from collections.abc import Callable, Generator, Iterator
from dataclasses import replace
from pathlib import Path
from types import ModuleType
from typing import Any

import pytest

from theory.claims import discovery
from theory.claims.attempt import Attempt
from theory.claims.catalog import matches
from theory.claims.declaration import (
    DECLARED,
    Claim,
    StepClaims,
    declared_by,
    declared_in,
    is_experiment,
)
from theory.claims.evidence import Evidence
from theory.claims.importing import import_file
from theory.claims.run import Run
from theory.errors import ClaimError, InputError
from theory.plugin.options import VERIFY_INI
from theory.store.code import is_test_file


class _CheckFile(pytest.Module):
    """A file as Lemmacheck's commands import it. Another test's missing library is no concern."""

    def _getobj(self) -> ModuleType:
        try:
            return import_file(self.path)
        except ClaimError as error:
            if discovery.stands_apart(self.path):
                return ModuleType(self.path.stem)
            raise self.CollectError(str(error)) from None


class Collector:
    """Each claim's item calls `judge`, which a subclass supplies."""

    __name__ = "lemmacheck-checker"
    """Pytest registers it under this."""

    def __init__(self, run: Run, only: tuple[str, ...] = ()) -> None:
        self.run, self.only = run, only
        self.claims: dict[pytest.Item, Claim] = {}
        self.modules: dict[Path, ModuleType] = {}
        self.problem: str | None = None
        """Why the claims cannot be run at all."""
        self._attempts: dict[pytest.Item, Attempt] = {}
        self._selected: dict[pytest.Item, bool] = {}

    def judge(self, item: pytest.Item, attempt: Attempt) -> None:
        raise NotImplementedError

    def due(self, config: pytest.Config) -> list[Claim]:
        """The claims that were declared and not deselected, whether pytest has an item for them."""
        kept = {self.claims[item].id for item, selected in self._selected.items() if selected}
        dropped = {self.claims[item].id for item in self._selected} - kept
        # With these, pytest passes over parts of a file without deselecting them.
        if not (getattr(config.option, "lf", False) or any("::" in each for each in config.args)):
            declared = (e for module in self.modules.values() for e in declared_in(vars(module)))
            kept |= {claim.id for each in declared for claim in self._expanded(each)}
        return [
            claim
            for id, claim in self.run.catalog.claims.items()
            if {id, claim.part_of} & kept and id not in dropped and matches(id, self.only)
        ]

    @pytest.fixture
    def evidence(self, request: pytest.FixtureRequest) -> Evidence:
        """Through which a claim reads its scenario and reports what it sees."""
        if request.node not in self.claims:
            pytest.fail("Only a test with @claim is given `evidence`.", pytrace=False)
        return Evidence(self._attempt(request.node))

    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        return (is_experiment(collection_path) and not self.run.experiments) or None

    def pytest_pycollect_makemodule(self, module_path: Path, parent: pytest.Collector) -> Any:
        ours = parent.config.inipath == VERIFY_INI
        return _CheckFile.from_parent(parent, path=module_path) if ours else None

    @pytest.hookimpl(tryfirst=True)
    def pytest_pycollect_makeitem(
        self, collector: pytest.Module | pytest.Class, name: str, obj: Any
    ) -> list[Any] | None:
        """Return None to leave the rest to pytest."""
        if isinstance(collector, pytest.Module):
            self.modules[collector.path] = collector.obj
        if name == DECLARED:
            return list(self._unnamed(collector))
        if isinstance(declared := declared_by(obj), StepClaims):
            return [self._step(collector, name, each) for each in self._expanded(declared)]
        if declared is None:
            is_other_test = collector.config.inipath == VERIFY_INI and inspect.isfunction(obj)
            return [] if is_other_test else None
        function = getattr(obj, "__func__", obj)
        vars(function).setdefault("__test__", True)  # Whatever its name.
        takes_self = next(iter(inspect.signature(function).parameters)) != "evidence"
        if isinstance(collector, pytest.Class) and obj is function and not takes_self:
            setattr(collector.obj, name, staticmethod(function))
        return None

    @pytest.hookimpl(wrapper=True, specname="pytest_pycollect_makeitem")
    def pytest_pycollect_madeitem(self, obj: object) -> Generator[None, Any, Any]:
        made = yield
        if isinstance(claim := declared_by(obj), Claim) and isinstance(made, list):
            taken: set[str] = set()
            for item in made:
                self._adopt(item, _part(claim, item, taken))
        return made

    def pytest_itemcollected(self, item: pytest.Item) -> None:
        if item in self.claims:
            self._selected[item] = True

    def pytest_deselected(self, items: list[pytest.Item]) -> None:
        self._selected |= {item: False for item in items if item in self.claims}

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, session: pytest.Session, items: list[Any]) -> None:
        try:
            self._open_catalog(session)
        except InputError as error:
            self.problem = str(error)
        claims = [item for item in items if item in self.claims and not self.problem]
        # Of several items for one claim, that in the file that declares it is kept.
        claims.sort(key=lambda item: self.claims[item].file == item.path)
        wanted = {self.claims[item].id: item for item in claims}
        kept = {item for id, item in wanted.items() if matches(id, self.only)}
        if session.config.inipath != VERIFY_INI:
            kept |= {item for item in items if item not in self.claims}
        session.config.hook.pytest_deselected(items=[item for item in items if item not in kept])
        items[:] = [item for item in items if item in kept]

    def _open_catalog(self, session: pytest.Session) -> None:
        def importer(file: Path) -> ModuleType:
            hook = session.gethookproxy(file).pytest_pycollect_makemodule
            try:
                return hook(module_path=file, parent=session).obj
            except (Exception, pytest.skip.Exception) as error:
                raise ClaimError(str(error)) from None

        homes = [file for file, module in self.modules.items() if declared_in(vars(module))]
        if not homes and session.config.inipath != VERIFY_INI:
            return
        catalog = discovery.catalog_of(
            {file.resolve(): module for file, module in self.modules.items()},
            self.run.scenario,
            importer,
            collected=self.claims.values(),
            experiments=self.run.experiments,
        )
        shipped = all(discovery.SHIPPED in file.resolve().parents for file in homes)
        places = [] if shipped else [f.parent if is_test_file(f) else f for f in homes]
        paths = tuple(dict.fromkeys(map(os.path.relpath, places)))
        scenario = self.run.scenario.written_out(catalog.papers)
        self.run = replace(self.run, scenario=scenario, catalog=catalog, paths=paths)

    def _unnamed(self, collector: pytest.Module | pytest.Class) -> Iterator[Any]:
        for scope in getattr(collector.obj, "__mro__", [collector.obj]):
            named = set(map(declared_by, vars(scope).values()))
            for index, each in enumerate(vars(scope).get(DECLARED, ())):
                in_class = getattr(declared := declared_by(each), "in_class", False)
                if declared not in named and in_class == isinstance(collector, pytest.Class):
                    name = f"{getattr(each, '__name__', 'steps')}_{index}"
                    while hasattr(collector.obj, name):
                        name += "_"
                    setattr(collector.obj, name, each)
                    hook = collector.ihook.pytest_pycollect_makeitem
                    yield from hook(collector=collector, name=name, obj=each) or ()

    def _expanded(self, declared: Claim | StepClaims) -> list[Claim]:
        return [declared] if isinstance(declared, Claim) else declared.expand(self.run.scenario)

    def _step(self, collector: pytest.Collector, name: str, claim: Claim) -> pytest.Function:
        def test(evidence: Evidence) -> None:
            claim.check(evidence=evidence)

        item = pytest.Function.from_parent(collector, name=f"{name}[{claim.id}]", callobj=test)
        self._adopt(item, claim)
        return item

    def _adopt(self, item: pytest.Function, claim: Claim) -> None:
        test: Callable[..., object] = item.obj

        # Without the test's attributes, or Hypothesis's plugin would take it for one of its own.
        @functools.wraps(test, updated=())
        def judged(**fixtures: object) -> None:
            attempt = self._attempt(item)
            attempt.fixtures = {name: each for name, each in fixtures.items() if name != "evidence"}
            self.judge(item, attempt)

        item.obj = judged
        item.extra_keyword_matches.add(claim.id)
        item.user_properties.append(("claim", claim.id))
        self.claims[item] = replace(claim, check=test, test_file=item.path)

    def _attempt(self, item: pytest.Item) -> Attempt:
        if item not in self._attempts:
            own = self.claims[item]
            claim = replace(self.run.catalog.claims[own.id], check=own.check)
            self._attempts[item] = Attempt(claim, self.run)
            item.addfinalizer(lambda: self._attempts.pop(item))
        return self._attempts[item]


def _part(claim: Claim, item: pytest.Function, taken: set[str]) -> Claim:
    """Each case of a test is a part of its claim, as is each class that inherits it."""
    callspec = getattr(item, "callspec", None)
    inherited = item.cls and claim not in map(declared_by, vars(item.cls).get(DECLARED, ()))
    names = [item.cls.__name__] if inherited and claim.in_class else []
    names += [callspec.id] if callspec else []
    if not names:
        return claim
    name = re.sub(r"[^\w-]+", "_", "-".join(names)) or "_"
    while name in taken:
        name += "_"
    taken.add(name)
    case = callspec.params if callspec else {}
    return replace(claim, id=f"{claim.id}.{name}", part_of=claim.id, case=case)
