"""Run one claim's check, and turn its evidence into a verdict."""

import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

import hypothesis
from hypothesis.errors import Unsatisfiable
from threadpoolctl import ThreadpoolController

from theory.claims.attempt import Attempt, Control
from theory.claims.demonstrations import demonstrated
from theory.claims.exploring import explore, pictures_of, rerun
from theory.claims.findings import Findings, Refuted
from theory.errors import Inconclusive, LemmacheckError
from theory.results.records import ClaimResult, Counterexample, Verdict, storable
from theory.search import inputs as search

# Frames in these folders say nothing about why a check crashed.
_MACHINERY = (str(Path(hypothesis.__file__).parent), str(Path(__file__).parent), search.__file__)
# The alarm repeats, since a bare `except` or a finaliser can swallow it.
_ALARM_INTERVAL = 0.5

__tracebackhide__ = True


class _OutOfTime(BaseException):
    """Not an `Exception`, or Hypothesis would take it for a failure to shrink."""


def run_attempt(attempt: Attempt) -> ClaimResult:
    """Check the claim and, if the run asks for it and the claim holds, its control."""
    run, started = attempt.run, time.perf_counter()
    result = _judge(attempt, explore)
    changes: dict[str, Any] = {}
    if run.controls and result.verdict == "holds":
        changes = _controlled(attempt)
    if (result.verdict == "refuted" or result.suspect) and not run.is_a_study:
        changes = _demonstrated(attempt, result)
    changes["seconds"] = round(time.perf_counter() - started, 2)
    result = result.model_copy(update=changes)
    return storable(result.model_copy(update={"reproduce": reproduction(attempt, result)}))


def reproduction(attempt: Attempt, result: ClaimResult) -> str:
    return attempt.run.command(result.id, controls=result.control == "missed")


def _controlled(attempt: Attempt) -> dict[str, Any]:
    """The control has to be refuted, and to break each comparison whose own numbers do not show
    that it can fail."""
    claim, found = attempt.claim, attempt.findings
    inert = [each for each in found.sites.values() if not each.can_fail(found.effort["examples"])]
    if not claim.control:
        unguarded = [str(each) for each in inert if each.is_numeric]
        return _missed(unguarded) if unguarded else {}
    control = Control(unbroken={each.place for each in inert})
    again = Attempt(claim, attempt.run, attempt.fixtures, control, tables_read=attempt.tables_read)
    result = _judge(again, explore)
    is_broken = result.verdict == "refuted" or (result.suspect and not control.unbroken)
    if is_broken or again.findings.lacks_a_witness:
        return {"control": "caught", "control_readings": result.readings}
    if (control.has_gone_on or result.suspect) and control.unbroken and result.verdict != "error":
        return _missed([str(each) for each in inert if each.place in control.unbroken])
    why = result.reason or "Choose one that is false, in each case of the test."
    reason = f"its control came out `{result.verdict}`. {why}"
    return {"control": "missed", "reason": reason}


def _demonstrated(attempt: Attempt, result: ClaimResult) -> dict[str, Any]:
    if not (shown := attempt.claim.erratum and attempt.claim.erratum.demonstration):
        return {}
    try:
        with (
            _time_limit(attempt.run.profile.timeout),
            _thread_pools(len(sys.modules)).limit(limits=1),
        ):
            return {"demonstration": demonstrated(shown, attempt)}
    except Inconclusive as reason:
        return {"notes": [*result.notes, f"Its demonstration could not be run: {reason}."]}
    except (Exception, _OutOfTime) as error:
        why = "it ran out of time" if isinstance(error, _OutOfTime) else _describe(error)
        return {"verdict": "error", "suspect": False, "reason": f"in its demonstration: {why}"}


def _missed(unguarded: list[str]) -> dict[str, Any]:
    reason = (
        f"nothing shows that this can fail: {'; '.join(unguarded)}. Add a control that breaks it."
    )
    return {"control": "missed", "unguarded": unguarded, "reason": reason}


def replay(counterexample: Counterexample, attempt: Attempt) -> ClaimResult:
    """Run the check on a stored counterexample alone."""
    attempt.stored = counterexample

    def again(attempt: Attempt) -> None:
        if not (counterexample.case and rerun(attempt, counterexample)):
            explore(attempt)

    return _judge(attempt, again)


def _judge(attempt: Attempt, drive: Callable[[Attempt], None]) -> ClaimResult:
    claim, found, counterexample = attempt.claim, attempt.findings, None
    if is_step := claim.id in attempt.run.catalog.step_names:
        attempt.view.section("assumptions", "steps")
    try:
        # One thread: workers would fight over the cores, and sums would depend on their number.
        with (
            _time_limit(attempt.run.profile.timeout),
            _thread_pools(len(sys.modules)).limit(limits=1),
        ):
            attempt.for_each_constant(drive)
    except Refuted as refutation:
        counterexample, attempt.traceback = refutation.counterexample, refutation.__traceback__
    except Inconclusive as reason:
        found.doubts.append(str(reason))
    except Unsatisfiable:
        found.doubts.append("Hypothesis found too few inputs that meet the premises")
    except _OutOfTime:
        return claim.result("error", f"timed out after {attempt.run.profile.timeout:g} s")
    except KeyboardInterrupt:
        raise
    except BaseException as error:  # sys.exit and pytest.skip are no `Exception`.
        attempt.traceback = error.__traceback__
        if type(error).__name__ in ("Skipped", "XFailed", "SkipTest"):
            return claim.result("inconclusive", f"skipped: {error}")
        return claim.result("error", _describe(error))

    verdict, why = _verdict(found, counterexample)
    if verdict == "holds" and claim.basis == "asymptotic" and not found.ladders:
        verdict, why = "error", "an asymptotic claim needs evidence.ladder or for_every_family."
    onset = found.onset() if verdict == "holds" else None
    fields: dict[str, Any] = found.as_fields() | {"counterexample": counterexample, "onset": onset}
    if counterexample:
        plots, matrices = pictures_of(attempt, counterexample)
        fields["plots"] = [*plots, *found.plots.values()]
        fields["counterexample"] = counterexample.model_copy(update={"matrices": matrices})
    else:
        found.refuted_at = None
    shown = [*found.measurements, *(each.title for each in fields["plots"])]
    fields["origins"] = {name: found.origin_of(name) for name in shown}
    fields["suspect"] = verdict == "inconclusive" and bool(found.suspicions)
    fields["proved"] = verdict == "holds" and (is_step or found.is_proof)
    try:
        result = storable(claim.result(verdict, why).model_copy(update=fields))
        return ClaimResult.model_validate_json(result.model_dump_json(warnings=False))
    except (ValueError, TypeError, RecursionError) as error:
        return claim.result("error", f"what it recorded cannot be stored: {error}")


@lru_cache(maxsize=1)
def _thread_pools(modules_loaded: int) -> ThreadpoolController:
    """Finding them is slow, and only an import can add one."""
    return ThreadpoolController()


def _verdict(found: Findings, counterexample: Counterexample | None) -> tuple[Verdict, str]:
    doubts = [*found.suspicions, *found.doubts, *found.blind_spots]
    if unmet := [name for name, premise in found.premises.items() if not premise.met]:
        seen = "fails" if counterexample else "is undecided" if doubts else "was not broken"
        return "outside", f"the scenario breaks {', '.join(unmet)}; there the conclusion {seen}"
    if counterexample is not None:
        return "refuted", ""
    if doubts:
        return "inconclusive", doubts[0]
    if found.excuses and (
        not found.judged or 2 * found.effort["undecided examples"] > found.effort["examples"]
    ):
        return "inconclusive", found.excuses[0]
    if not found.judged:
        return "error", (
            "the check recorded no evidence, so it could not have failed. "
            "Call evidence.at_most or another comparison."
        )
    return "holds", ""


def _describe(error: BaseException) -> str:
    if isinstance(error, LemmacheckError):
        return str(error)
    frames = traceback.extract_tb(error.__traceback__)
    ours = [each for each in frames if not each.filename.startswith(_MACHINERY)][-4:]
    places = [f"{Path(frame.filename).name}:{frame.lineno}: {frame.line}" for frame in ours]
    said = str(error)
    if isinstance(error, AssertionError) and not said:
        said = "an assert is a crash. State the claim with evidence.at_most or the like"
    return "\n".join([f"{type(error).__name__}: {said}", *places[::-1]])


@contextmanager
def _time_limit(seconds: float) -> Iterator[None]:
    if not hasattr(signal, "SIGALRM") or threading.current_thread() != threading.main_thread():
        yield
        return

    def expire(*_: object) -> None:
        raise _OutOfTime

    previous = signal.signal(signal.SIGALRM, expire)
    signal.setitimer(signal.ITIMER_REAL, seconds, _ALARM_INTERVAL)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)
