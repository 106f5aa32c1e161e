"""A claim, and the decorator that declares one."""

import inspect
import re
import sys
import traceback
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

from theory.errors import ClaimError
from theory.orders.grammar import parse_relation
from theory.results.records import Basis, ClaimResult, Erratum, Verdict
from theory.results.scenario import Scenario

Check = Callable[..., None]

# What \alpha, \beta, \frac, \varepsilon, \rho and \theta become in a string that is not raw.
_LOST_BACKSLASH = re.compile(r"[\a\b\f\v\r]|\$[^$\n]*\t[a-z]")


def is_experiment(path: Path) -> bool:
    """Whether this is, or is in, the shipped folder of checks that need the optional extra."""
    return any(
        folder.name == "experiments" and folder.parent.name in ("checks", "lemmacheck_checks")
        for folder in (path, path.parent)
    )


@dataclass(frozen=True)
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
    examples: int = 100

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
            main=self.main,
            experiment=is_experiment(self.file),
            uses=list(self.uses),
            corrects=self.corrects,
            erratum=self.erratum,
            control_statement=self.control,
        )


@dataclass(frozen=True)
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
    examples: int = 100,
) -> Callable[[Check], Claim]:
    """Declare a claim. The function below checks it, and is handed `evidence`.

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
        examples: How many inputs Hypothesis draws under the default profile.
    """
    if not re.fullmatch(r"[a-z][a-z0-9_-]*(\.[\w-]+)+", id):
        raise ClaimError(f"{id!r} is no claim id. Write one like 'mypaper.lemma-3'.")
    if basis not in get_args(Basis):
        raise ClaimError(f"{id}: basis {basis!r} is not one of {', '.join(get_args(Basis))}.")
    if isinstance(uses, str) or isinstance(assuming, str):
        raise ClaimError(f"{id}: `uses` and `assuming` each take a list.")
    for relation in assuming:
        parse_relation(relation)
    if _LOST_BACKSLASH.search(f"{statement}\n{control}"):
        raise ClaimError(
            f'{id}: Python has eaten a backslash of its LaTeX. Write r"…" for the text.'
        )
    caller = traceback.extract_stack(limit=2)[0]
    namespace = sys._getframe(1).f_locals

    def declare(check: Check) -> Claim:
        earlier = namespace.get(check.__name__)
        if (
            isinstance(earlier, Claim)
            and earlier.file == Path(caller.filename)
            and earlier.line != caller.lineno
            and sum(value is earlier for value in namespace.values()) == 1
        ):
            raise ClaimError(
                f"{id}: its function is called {check.__name__}, like that of {earlier.id} at line "
                f"{earlier.line}, which would then never be checked. Rename one of them."
            )
        if "evidence" not in inspect.signature(check).parameters:
            raise ClaimError(
                f"{id}: the check needs an argument called `evidence`, with @claim above @given."
            )
        return Claim(
            id=id,
            statement=" ".join(statement.split()),
            check=check,
            file=Path(caller.filename),
            line=caller.lineno or 0,
            basis=basis,
            where=where,
            main=main,
            uses=tuple(uses),
            assuming=tuple(assuming),
            control=control,
            erratum=erratum,
            corrects=corrects,
            examples=examples,
        )

    return declare
