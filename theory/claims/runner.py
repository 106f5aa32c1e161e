"""Run one claim's check, and turn its evidence into a verdict."""

import signal
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import hypothesis
from hypothesis.errors import FailedHealthCheck, Unsatisfiable
from threadpoolctl import threadpool_limits

from theory.claims.attempt import Attempt
from theory.claims.declaration import Claim
from theory.claims.evidence import Evidence
from theory.claims.findings import Findings, Refuted
from theory.claims.run import Run
from theory.errors import Inconclusive, LemmacheckError
from theory.orders.family import Family
from theory.results.records import ClaimResult, Counterexample, Verdict
from theory.search import cases
from theory.search import inputs as search
from theory.simulate.seeds import derive_seed

# Frames in these folders say nothing about why a check crashed.
_MACHINERY = (str(Path(hypothesis.__file__).parent), str(Path(__file__).parent), search.__file__)
# The alarm repeats, since a bare `except` or a finaliser can swallow it.
_ALARM_INTERVAL = 0.5


class _OutOfTime(BaseException):
    """Not an `Exception`, or Hypothesis would take it for a failure to shrink."""


def run_claim(claim: Claim, run: Run) -> ClaimResult:
    """Check the claim and, if the run asks for it and the claim holds, its control."""
    started = time.perf_counter()
    result = _judge(Attempt(claim, run), _explore)
    changes: dict[str, Any] = {}
    if run.controls and claim.control and result.verdict == "holds":
        control = _judge(Attempt(claim, run, is_control=True), _explore)
        changes["control"] = "caught" if control.verdict == "refuted" else "missed"
        if control.verdict != "refuted":
            changes["reason"] = (
                f"its control came out `{control.verdict}`. {control.reason}".strip()
            )
    changes["reproduce"] = run.command(claim.id, controls=changes.get("control") == "missed")
    return result.model_copy(update=changes | {"seconds": round(time.perf_counter() - started, 2)})


def replay(claim: Claim, run: Run, counterexample: Counterexample) -> ClaimResult:
    """Run the check on a stored counterexample alone."""
    family = Family(counterexample.family, "the stored family") if counterexample.family else None

    def again(attempt: Attempt) -> None:
        if not (counterexample.case and _rerun(attempt, counterexample)):
            _explore(attempt)

    return _judge(Attempt(claim, run, only_family=family), again)


def _judge(attempt: Attempt, drive: Callable[[Attempt], None]) -> ClaimResult:
    claim, found = attempt.claim, attempt.findings
    counterexample = None
    try:
        # One thread: workers would fight over the cores, and sums would depend on their number.
        with _time_limit(attempt.run.profile.timeout), threadpool_limits(1):
            if claim.assuming:
                attempt.state_order_premises()
            drive(attempt)
    except Refuted as refutation:
        counterexample = refutation.counterexample
    except Inconclusive as reason:
        found.doubts.append(str(reason))
    except (Unsatisfiable, FailedHealthCheck):
        found.doubts.append("Hypothesis found too few inputs that meet the premises")
    except _OutOfTime:
        return claim.result("error", f"timed out after {attempt.run.profile.timeout:g} s")
    except KeyboardInterrupt:
        raise
    except BaseException as error:  # sys.exit and pytest.skip are no `Exception`.
        return claim.result("error", _describe(error))

    verdict, why = _verdict(found, counterexample)
    if verdict == "holds" and claim.basis == "asymptotic" and not found.ladders:
        verdict, why = "error", "an asymptotic claim needs evidence.ladder or for_every_family."
    onset = found.onset() if verdict == "holds" else None
    return claim.result(verdict, why).model_copy(
        update=found.as_fields() | {"counterexample": counterexample, "onset": onset}
    )


def _verdict(found: Findings, counterexample: Counterexample | None) -> tuple[Verdict, str]:
    if unmet := [name for name, premise in found.premises.items() if not premise.met]:
        seen = "fails" if counterexample else "is undecided" if found.doubts else "was not broken"
        return "outside", f"the scenario breaks {', '.join(unmet)}; there the conclusion {seen}"
    if counterexample is not None:
        return "refuted", ""
    if found.doubts:
        return "inconclusive", found.doubts[0]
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


def _explore(attempt: Attempt) -> None:
    claim, run = attempt.claim, attempt.run
    if not hypothesis.is_hypothesis_test(claim.check):
        attempt.begin({})
        claim.check(evidence=Evidence(attempt))
        return

    def one_case(body: Callable[..., None], *, evidence: object, **inputs: Any) -> None:
        _try_inputs(attempt, body, inputs)
        if attempt.closest_in_case is not None:
            hypothesis.target(min(attempt.closest_in_case, 1.0))

    examples, seed = run.profile.scaled(claim.examples), derive_seed(run.seed, claim.id)
    try:
        with (
            search.configured(claim.check, examples=examples, seed=seed),
            search.intercepted(claim.check, one_case),
        ):
            claim.check(evidence=Evidence(attempt))
    except Refuted as refutation:
        # The verdict rests on what is stored: a replay that fails raises in its turn.
        if _rerun(attempt, refutation.counterexample):
            raise Inconclusive("the counterexample did not break the claim on replay") from None
        raise


def _try_inputs(attempt: Attempt, body: Callable[..., None], inputs: dict[str, Any]) -> None:
    attempt.begin(inputs)
    attempt.findings.effort["examples"] += 1
    try:
        body(evidence=Evidence(attempt), **inputs)
    except Inconclusive as reason:
        attempt.findings.effort["undecided examples"] += 1
        attempt.findings.excuses.append(str(reason))


def _rerun(attempt: Attempt, counterexample: Counterexample) -> bool:
    """Run the body on stored inputs. Return False if they cannot be rebuilt."""
    check: Any = attempt.claim.check
    try:
        inputs = {name: cases.decode(each) for name, each in counterexample.case.items()}
    except cases.Unreadable:
        return False
    search.once(lambda: _try_inputs(attempt, check.hypothesis.inner_test, inputs))
    return True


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
