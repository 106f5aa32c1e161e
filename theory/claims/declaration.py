"""A claim, and the decorator that makes a test function one."""

import functools
import inspect
import re
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from types import FrameType, FunctionType, MethodType
from typing import Any, TypeVar, cast, get_args

from hypothesis import is_hypothesis_test
from hypothesis.errors import InvalidArgument

from theory.errors import ClaimError
from theory.orders.syntax.grammar import parse_relation
from theory.orders.syntax.powers import NeedsConstants
from theory.results.records import Basis, ClaimResult, Erratum, Verdict
from theory.results.scenario import Scenario
from theory.search.examples import mark_the_default
from theory.store.code import is_test_file

Check = Callable[..., Any]
_C = TypeVar("_C", bound=Check)
_ANYTHING = ["arguments", "kwargs"]

DECLARED = "__claims__"
"""A module or class lists under this name all that it declares, whatever becomes of the names."""

# What \alpha, \beta, \frac, \varepsilon, \rho and \theta become in a string that is not raw.
_LOST_BACKSLASH = re.compile(r"[\a\b\f\v\r]|\$[^$\n]*\t[a-z]")

mark_the_default()


def is_claim_id(text: str) -> bool:
    return bool(re.fullmatch(r"[a-z][a-z0-9_-]*(\.[\w-]+)+", text))


def is_experiment(path: Path) -> bool:
    """Whether this is, or is in, the shipped folder of checks that need the optional extra."""
    return any(
        folder.name == "experiments" and folder.parent.name in ("checks", "lemmacheck_checks")
        for folder in (path, path.parent)
    )


@dataclass(frozen=True, eq=False)
class Claim:
    """A statement together with its check. See `claim` for the fields."""

    id: str
    statement: str
    check: Check
    file: Path
    line: int
    basis: Basis = "search"
    where: str = ""
    main: bool = False
    uses: tuple[str, ...] = ()
    assuming: tuple[str, ...] = ()
    control: str | None = None
    erratum: Erratum | None = None
    corrects: str | None = None
    examples: int | None = None
    namespace: Mapping[str, Any] = field(default_factory=dict, repr=False)
    """Of the module or notebook that declares it."""
    in_class: bool = False
    part_of: str | None = None
    """The declared id, if this is one case of a parametrized claim."""
    case: Mapping[str, object] = field(default_factory=dict)
    """That case's parameters."""
    test_file: Path | None = None
    """Where pytest collected it."""

    @property
    def paper(self) -> str:
        return self.id.partition(".")[0]

    def result(self, verdict: Verdict, reason: str = "") -> ClaimResult:
        """A result with no evidence in it yet."""
        return ClaimResult(
            id=self.id,
            verdict=verdict,
            reason=reason,
            basis=self.basis,
            statement=self.statement,
            where=self.where,
            part_of=self.part_of,
            main=self.main,
            experiment=is_experiment(self.file),
            uses=list(self.uses),
            corrects=self.corrects,
            erratum=self.erratum,
            control_statement=self.control,
        )


@dataclass(frozen=True, eq=False)
class StepClaims:
    """One claim for each of a scenario's steps. See `step_claims`."""

    prefix: str
    expand: Callable[[Scenario], list[Claim]]


def claim(
    id: str,
    *,
    statement: str,
    basis: Basis = "search",
    where: str = "",
    main: bool = False,
    uses: Sequence[str] = (),
    assuming: Sequence[str] = (),
    control: str | None = None,
    erratum: Erratum | None = None,
    corrects: str | None = None,
    examples: int | None = None,
) -> Callable[[_C], _C]:
    """Declare a claim. The test below checks it, and is handed `evidence`.

    Args:
        id: `<paper>.<kind>-<number>[.<part>]`.
        statement: The claim in your own words, with LaTeX between dollar signs.
        basis: What sort of evidence the check gathers.
        where: Its place in the paper.
        main: Whether it is one of the paper's main theorems.
        uses: The claims that its proof rests on.
        assuming: Order relations that are premises, beside the scenario's assumptions.
        control: A nearby false statement or broken model, which the check must refute when
            `evidence.choose` switches it on.
        erratum: Set if the claim is known to be false as printed.
        corrects: The refuted claim that this one repairs.
        examples: How many inputs are drawn under the default profile: 2,000, or 100 for a check
            that runs trials.
    """
    if not is_claim_id(id):
        raise ClaimError(f"{id!r} is no claim id. Write one like 'mypaper.lemma-3'.")
    if basis not in get_args(Basis):
        raise ClaimError(f"{id}: basis {basis!r} is not one of {', '.join(get_args(Basis))}.")
    if isinstance(uses, str) or isinstance(assuming, str):
        raise ClaimError(f"{id}: `uses` and `assuming` each take a list.")
    for relation in assuming:
        with suppress(NeedsConstants):  # The scenario may declare them.
            parse_relation(relation)
    if _LOST_BACKSLASH.search(f"{statement}\n{control}"):
        raise ClaimError(
            f'{id}: Python has eaten a backslash of its LaTeX. Write r"…" for the text.'
        )
    caller = sys._getframe(1)
    file, line, namespace = Path(caller.f_code.co_filename), caller.f_lineno, caller.f_globals

    def declare(check: _C) -> _C:
        if "evidence" not in inspect.signature(check).parameters:
            _refuse_a_misused_given(id, check)
            raise ClaimError(f"{id}: the check needs an argument called `evidence`.")

        # A function of its own, since one check may serve several claims.
        @functools.wraps(check)
        def test(*arguments: object, **named: object) -> object:
            __tracebackhide__ = True
            return check(*arguments, **named)

        # Not a private name, which Hypothesis's decorators would fail to pass on.
        vars(test)["lemmacheck_claim"] = Claim(
            id=id,
            statement=" ".join(statement.split()),
            check=test,
            file=file,
            line=line,
            basis=basis,
            where=where,
            main=main,
            uses=tuple(uses),
            assuming=tuple(assuming),
            control=control,
            erratum=erratum,
            corrects=corrects,
            examples=examples,
            namespace=namespace,
            in_class=any(map(_is_class_body, islice(_scopes(), 1))),
        )
        register(test)
        return cast(_C, test)

    return declare


def _refuse_a_misused_given(id: str, check: Check) -> None:
    """Hypothesis replaces such a test by one that takes anything, and raises its complaint."""
    if is_hypothesis_test(check) and [*inspect.signature(check).parameters] == _ANYTHING:
        try:
            check()
        except InvalidArgument as error:
            raise ClaimError(f"{id}: {error}") from None


def register(declared: object) -> None:
    """List it in the class and the modules that are being run, up to the test file among them."""
    for scope in _scopes():
        namespace = scope.f_locals if _is_class_body(scope) else scope.f_globals
        namespace.setdefault(DECLARED, []).append(declared)
        if not _is_class_body(scope) and is_test_file(Path(scope.f_code.co_filename)):
            return


def _scopes() -> Iterator[FrameType]:
    """The module and class bodies on the stack, the innermost first."""
    frame: FrameType | None = sys._getframe()
    while frame:
        if not frame.f_code.co_flags & inspect.CO_OPTIMIZED:
            yield frame
        frame = frame.f_back


def _is_class_body(scope: FrameType) -> bool:
    return scope.f_code.co_name != "<module>"


def declared_by(value: object) -> Claim | StepClaims | None:
    """What a value in a namespace stands for. It may be any object, so it is hardly touched."""
    if type(value) is StepClaims:
        return value
    if type(value) in (staticmethod, classmethod, MethodType):
        value = cast(MethodType, value).__func__
    return vars(value).get("lemmacheck_claim") if type(value) is FunctionType else None


def declares(name: str, value: object) -> bool:
    return name == DECLARED or declared_by(value) is not None


def declared_in(namespace: Mapping[str, Any]) -> list[Claim | StepClaims]:
    """All that a module or a class has declared or imported, with those of the classes in it."""
    values = [*namespace.get(DECLARED, ()), *namespace.values()]
    classes = (base for each in values if issubclass(type(each), type) for base in each.__mro__)
    values += [each for base in classes for each in vars(base).get(DECLARED, ())]
    return list(dict.fromkeys(filter(None, map(declared_by, values))))
