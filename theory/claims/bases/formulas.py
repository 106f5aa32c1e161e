"""Hand a formula to the prover, and record what comes back."""

from collections.abc import Sequence

from theory.claims.attempt import Attempt
from theory.errors import ClaimError
from theory.proofs.prover import settle
from theory.results.records import Observation

__tracebackhide__ = True


def prove(
    attempt: Attempt,
    statement: str,
    given: Sequence[str],
    for_large: str | None,
    guessed: Sequence[str],
) -> None:
    if isinstance(given, str) or isinstance(guessed, str):
        raise ClaimError("`given` and `guessed` take a list of conditions.")
    if attempt.aside:  # No rounding mode has a say in a proof.
        return
    settled = settle(
        statement, [*given, *guessed], for_large=for_large, macros=attempt.view.paper.macros
    )
    found, site = attempt.findings, attempt.site(statement)
    site.has_size, found.judged = True, found.judged + 1
    found.notes.append(f"Read as: {settled.understood}.")
    formula = settled.link or statement
    what = "the link " * bool(settled.link) + (f"${formula}$" if "\\" in formula else formula)
    if settled.outcome == "proved":
        found.proofs += 1
        found.effort["proofs"] += 1
    elif settled.outcome == "inconclusive":
        found.doubts.append(f"{what}: {settled.detail}")
    elif guessed:
        why = f"it fails at {settled.detail}, under the guess that {' and '.join(guessed)}"
        attempt.suspect(f"{what}: {why}. If the paper means that, move it to `given`", site)
    else:
        left, right = map(float, settled.sides) if settled.sides else (None, None)
        sides = {"observed": left, "allowed": right, "spelled": settled.sides}
        attempt.refute(
            Observation.model_validate({"what": what, "setting": settled.detail} | sides), site
        )
