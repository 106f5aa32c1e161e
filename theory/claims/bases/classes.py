"""Hold the worst case over a class of functions against its bound."""

import math
from typing import Any

import numpy as np

from theory.claims.attempt import Attempt, observation
from theory.errors import ClaimError, Inconclusive
from theory.judging.comparisons import ratio, score
from theory.judging.judge import Error, judge
from theory.judging.operands import as_float, reals
from theory.proofs.worst_cases import Estimate, Program
from theory.results.plots import Plot, Series

__tracebackhide__ = True

# A solver's answer is good to about 1e-6, so a tight bound is certified to this share of itself.
_TIGHT = 1e-5
# A bound of 0, as for a potential, is certified to this.
_FLOOR = 1e-8
_CLEAR = 100


def worst_case(attempt: Attempt, problem: Any, bound: Any, what: str) -> None:
    if not math.isfinite(bound := as_float(reals(bound).item())):
        raise ClaimError("worst_case_at_most needs a finite bound.")
    if attempt.aside:  # No rounding mode has a say in a certificate.
        return None
    program, found, site = Program.of(problem), attempt.findings, attempt.site(what)
    found.effort["programs"] += 1
    found.is_exact, site.has_size = False, True
    room = _TIGHT * abs(bound) if bound else _FLOOR
    for estimate in program.estimates(cap=bound + 100 * abs(bound) + 1):
        seen = observation(
            what or "the worst case", estimate.reached, bound, ratio(estimate.reached, bound)
        )
        error = Error(estimate.reached_error + room, _CLEAR * estimate.reached_error + room)
        is_broken = judge(estimate.reached, bound, error) == "refuted"
        if not (is_broken or estimate.certified <= bound + room):
            continue
        found.judged += 1
        found.readings.take(
            seen.what, float(f"{estimate.reached:.3g}") * bool(bound), bound, place=site.place
        )
        attempt.aim(site, score(min(estimate.reached, bound), bound))
        if not is_broken:
            found.notes.append(
                "A rechecked certificate bounds the whole class in every dimension, to within "
                f"{f'{_TIGHT:g} of the bound' if bound else f'{_FLOOR:g}'}."
            )
            return attempt.keep_if_tightest(
                seen.model_copy(update={"ratio": min(seen.ratio or 0, 1)})
            )
        if program.loose_classes:
            why = f"no {program.loose_classes[0]} need pass through that instance"
            return attempt.suspect(f"{attempt.placed(seen)}: {why}", site)
        _keep(attempt, program, estimate)
        return attempt.refute(seen, site)
    raise Inconclusive(
        "no solver gave a certificate or an instance that rechecks. Scale the problem"
    )


def _keep(attempt: Attempt, program: Program, estimate: Estimate) -> None:
    """The instance, in a basis without the directions that it does not use."""
    lengths = np.linalg.norm(estimate.points, axis=1)
    used = max(int(np.sum(lengths > 1e-7 * lengths.max())), 1)
    for index, (points, gradients, values) in enumerate(program.paths(estimate), 1):
        name = f"function {index}" if program.functions[1:] else "function"
        rows = zip(
            points[:, :used].tolist(), gradients[:, :used].tolist(), values.tolist(), strict=True
        )
        attempt.findings.measurements[f"the counterexample's {name}"] = [
            {"point": point, "gradient": gradient, "value": value}
            for point, gradient, value in rows
        ]
        curves = {
            "value, less the least": values - values.min(),
            "length of the gradient": np.linalg.norm(gradients, axis=1),
            "distance from the first": np.linalg.norm(points - points[0], axis=1),
        }
        series = [Series(label=k, x=np.arange(len(y)), y=y) for k, y in curves.items()]
        title, x_label = (
            f"The counterexample's {name}",
            "point, in the order in which it was asked for",
        )
        attempt.findings.plots[title] = Plot(
            title=title, x_label=x_label, y_label="size", series=series
        )
