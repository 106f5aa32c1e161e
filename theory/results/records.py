"""The format of results.json. Users store these files, so a field once released never changes."""

import math
from collections.abc import Sequence
from html import escape
from typing import Any, Literal, Self, TypeVar

from pydantic import ConfigDict, Field, JsonValue

from theory.orders.audit import Audit
from theory.results.plots import Plot, Record
from theory.results.runs import CrossChecked, Demonstrated
from theory.results.scenario import Scenario

FORMAT = 1
RESULTS = "results.json"
RERUN = "rerun"
"""The folder, beside a full run's results, for those of a few claims."""
WOULD_BREAK = "At that pace the bound would break"
"""What a note says of a claim that holds only as far as it was tried."""
OUT_OF_REACH = "the bound was out of reach"
"""What a note says of the cases whose bound was too small for their trials."""
NO_CHECK = "no check yet"
"""The reason of a drafted claim."""
OWN = "the counterexample"

_R = TypeVar("_R", bound="Record")
Verdict = Literal["holds", "refuted", "inconclusive", "outside", "error"]
Status = Literal[Verdict, "suspect", "not checked"]
"""A verdict, with two kinds of `inconclusive` told apart."""
Basis = Literal["exact", "search", "statistical", "asymptotic"]


class Erratum(Record):
    """A known mistake. Recording one changes the pytest outcome, never the verdict."""

    model_config = ConfigDict(extra="forbid")

    kind: Literal["typo", "gap", "false"]
    """A slip of the pen, a gap in a proof, or a false statement."""
    note: str
    theorems_survive: bool
    maybe_ocr: bool = False
    """The slip is one symbol, and may be damage in our copy of the text."""
    change: str = ""
    """What the authors should write or prove, where the repair's statement does not say it all."""
    cause: str = ""
    """A few words. Errata of a paper that share them are counted and shown as one."""
    demonstration: Any = Field(default=None, exclude=True, repr=False)
    """A `Demonstration`. What it shows is stored with the claim's result."""


class Premise(Record):
    name: str
    statement: str
    met: bool
    slack: str | None = None
    """For an order assumption, by how much the family meets it, as in `d^(1/100)`."""
    ratio: float | None = None
    """Its small side over its large side at the scenario's parameters."""


class Observation(Record):
    """`observed` against `allowed`. The claim is broken where `ratio` is above 1."""

    what: str
    observed: float | None = None
    allowed: float | None = None
    ratio: float | None = None
    setting: str = ""
    spelled: tuple[str, str] | None = None
    """The two sides as text, if one is too large or too small for a float."""
    is_lower: bool = False
    """Whether `allowed` is the least that was needed."""

    def __str__(self) -> str:
        floats = (f"{each:.6g}" for each in (self.observed, self.allowed) if each is not None)
        against = f" against a {'lower ' * self.is_lower}bound of "
        text = ": ".join(filter(None, [self.what, against.join(self.spelled or floats)]))
        return f"{text} ({self.setting})" if self.setting else text


class Matrix(Record):
    text: str
    """What stands for it in a `setting`."""
    rows: list[list[float]]


class Counterexample(Observation):
    premises: list[Premise] = []
    """The assumptions, as judged on its own family or setting."""
    matrices: dict[str, Matrix] = {}
    case: dict[str, JsonValue] = {}
    """The inputs that Hypothesis drew, encoded for replay."""
    family: dict[str, str] | None = None
    constants: str = ""
    """Where a constant has several values, the one that it had, as in `q = 3`."""
    repeat: int = 0
    """How often these inputs had been tried before, with other draws from the global generators."""


class Rate(Record):
    """How often an event happened, with an exact binomial interval."""

    what: str
    setting: str
    events: int
    trials: int
    low: float
    high: float
    bound: float
    level: float | None = None
    """The chance that such an interval misses the true rate."""
    typical: tuple[float, float] | None = None
    """If the event is that one side passes another, those two in a middling trial that counted."""

    @property
    def is_telling(self) -> bool:
        """Whether the trials exclude twice the bound. That of a tight claim they never exclude."""
        return self.high <= 2 * self.bound


class Ladder(Record):
    """Observed over allowed along one family, as `axis` grows."""

    what: str
    family: str
    formulas: dict[str, str] = {}
    axis: str = "d"
    sizes: list[float]
    sizes_log10: list[float] | None = None
    """Beside `sizes`, if one is past the largest float and is given there as infinite."""
    ratios: list[float]
    outcome: Literal["holds", "refuted", "undecided", "untried"]
    suspect: bool = False
    """Whether it is undecided with its bound seen broken."""
    reason: str = ""
    excluded_by: str | None = None
    """An assumption that would exclude the family, if it refutes."""
    slope: float | None = None
    """The fitted power of `axis` at the top of the ladder."""
    predicted: float | None = None
    power: float | None = None
    log_power: float | None = None
    """The powers of `axis` and of its logarithm, if fresh rungs have confirmed them."""
    onset: float | None = None
    onset_log10: float | None = None
    """In place of `onset`, if that is past the largest float, or past the top rung."""
    fitted: float | None = None
    """For an O(…), the constant that its allowed side has been multiplied by in `ratios`."""
    replicates: int = 1
    low: list[float] | None = None
    high: list[float] | None = None
    """An interval around each ratio, if the measure is noisy."""

    @property
    def log10s(self) -> list[float]:
        return self.sizes_log10 or [*map(math.log10, self.sizes)]

    def place(self, rung: int = -1) -> str:
        """As in `d = 1e+200`."""
        size, power = self.sizes[rung], self.log10s[rung]
        return f"{self.axis} = {f'{size:.3g}' if size < math.inf else f'1e+{power:.0f}'}"

    @property
    def is_extrapolated(self) -> bool:
        return self.onset_log10 is not None and self.onset_log10 > self.log10s[-1]


class Families(Record):
    """What became of an asymptotic claim's families. A ladder along none counts as one."""

    tried: int
    held: int
    open: int

    @classmethod
    def of(cls, ladders: Sequence[Ladder]) -> Self:
        outcomes: dict[str | int, set[str]] = {}
        for index, each in enumerate(ladders):
            outcomes.setdefault(each.family if each.formulas else index, set()).add(each.outcome)
        held = sum(each == {"holds"} for each in outcomes.values())
        refuted = sum("refuted" in each for each in outcomes.values())
        return cls(tried=len(outcomes), held=held, open=len(outcomes) - held - refuted)

    def __str__(self) -> str:
        return f"{self.tried} tried, {self.held} held, {self.open} open"


class ClaimResult(Record):
    id: str
    verdict: Verdict
    basis: Basis
    statement: str
    """Plain text, with LaTeX between dollar signs."""
    proved: bool = False
    """By a certificate, by `prove`, or by exact arithmetic on every possible input."""
    suspect: bool = False
    """Whether it is `inconclusive` with its bound seen broken, short of a refutation."""
    where: str = ""
    part_of: str | None = None
    """For one case of a parametrized test, the id that was declared."""
    main: bool = False
    """Whether this is one of the paper's main theorems, or a part of one."""
    experiment: bool = False
    """Whether it is checked only under `--experiments`."""
    reason: str = ""
    uses: list[str] = []
    rests_on_refuted: list[str] = []
    corrects: str | None = None
    erratum: Erratum | None = None
    control: Literal["caught", "missed"] | None = None
    control_statement: str | None = None
    unguarded: list[str] = []
    """The comparisons that `--controls` could not show able to fail."""
    premises: list[Premise] = []
    effort: dict[str, int] = {}
    measurements: dict[str, JsonValue] = {}
    origins: dict[str, str] = {}
    """The setting of each measurement and plot, by its name or title."""
    ran: list[str] = []
    """What the check says that it ran."""
    reached: dict[str, list[int]] = {}
    """The largest shape that was tried of each input that is a list or an array."""
    tightest: Observation | None = None
    rounding: Observation | None = None
    """A violation that never rose clear of the check's own noise."""
    readings: dict[str, list[float]] = {}
    control_readings: dict[str, list[float]] = {}
    """The first numbers that the check, and its control, compared or showed."""
    onset: float | None = None
    counterexample: Counterexample | None = None
    at_parameters: list[Observation] = []
    """What an asymptotic claim looks like at the scenario's finite parameters. Never judged."""
    ladders: list[Ladder] = []
    families: Families | None = None
    cross_checks: list[CrossChecked] = []
    demonstration: Demonstrated | None = None
    rates: list[Rate] = []
    plots: list[Plot] = []
    notes: list[str] = []
    reads: list[str] = []
    """The tables of its paper's section of the scenario that the check has read."""
    xfail: str | None = None
    """Why it is expected to fail, if pytest's mark says so and it did."""
    reproduce: str = ""
    seconds: float = 0.0

    @property
    def paper(self) -> str:
        return self.id.partition(".")[0]

    @property
    def fails(self) -> bool:
        """Whether this result makes the run's status 1."""
        unrecorded = (self.verdict == "refuted" or self.suspect) and self.erratum is None
        failed = unrecorded or self.verdict == "error" or self.control == "missed"
        return failed and self.xfail is None

    @property
    def standing(self) -> str:
        """The verdict, as it is shown."""
        if self.status == "not checked":
            return self.status
        return self.verdict + ", proved" * self.proved + ", suspect" * self.suspect

    @property
    def status(self) -> Status:
        if self.verdict == "inconclusive" and self.reason == NO_CHECK:
            return "not checked"
        return "suspect" if self.suspect else self.verdict

    @property
    def is_skipped(self) -> bool:
        return self.verdict == "inconclusive" and self.reason.startswith("skipped: ")

    @property
    def reach(self) -> str:
        return ", ".join(
            f"{k} of size up to {' × '.join(map(str, each))}" for k, each in self.reached.items()
        )

    def _gist(self) -> dict[str, str]:
        facts = {
            "statement": self.statement,
            "reason": self.reason,
            "counterexample": self.counterexample,
            "tightest case": self.verdict == "holds" and self.tightest,
            "reached": self.verdict == "holds" and self.reach,
            "rounding": self.rounding,
            "onset": self.onset and f"{self.onset:.3g}",
            "families": self.families,
            "effort": ", ".join(f"{what} {count:,}" for what, count in self.effort.items()),
        }
        return {name: str(fact) for name, fact in facts.items() if fact}

    def __repr__(self) -> str:
        lines = (f"\n  {name}: {text}" for name, text in self._gist().items())
        return f"{self.id}: {self.standing}{''.join(lines)}"

    __str__ = __repr__

    def _repr_html_(self) -> str:
        """For a notebook, which typesets the statement's LaTeX."""
        row = '<tr><th>{}</th><td style="text-align: left">{}</td></tr>'
        rows = "".join(row.format(name, escape(text)) for name, text in self._gist().items())
        return f"<p><code>{escape(self.id)}</code> <b>{self.standing}</b></p><table>{rows}</table>"


class Proposal(Record):
    """What `lemmacheck repair` starts from. The claims have not been checked under it."""

    add: dict[str, str]
    weaken: dict[str, str]
    mended: list[str]
    unmended: list[str]
    """The open steps that then follow, and those that do not."""
    excluded: list[str]
    """The claims whose refuting families it excludes."""


class PaperInfo(Record):
    title: str
    authors: str = ""
    version: str = ""
    macros: str = ""
    rules: dict[str, str] = {}
    edited: list[str] | None = None
    """The assumptions and constants that are not as in the paper's own scenario, if known."""
    audit: Audit | None = None
    proposal: Proposal | None = None


class Edit(Record):
    key: str
    old: str | None
    new: str | None


class Flip(Record):
    """A changed verdict. None stands for a claim that the run did not have."""

    id: str
    old: Verdict | None
    new: Verdict | None
    was_suspect: bool = False
    is_suspect: bool = False

    @property
    def regressed(self) -> bool:
        return self.old == "holds"


class Shift(Record):
    id: str
    what: str
    old: float
    new: float


class Drift(Record):
    """The first of a claim's readings that differs. None stands for one that a run lacks."""

    id: str
    what: str
    old: list[float] | None
    new: list[float] | None


class Changes(Record):
    """How a run differs from a baseline."""

    edits: list[Edit]
    verdicts: list[Flip]
    shifts: list[Shift]
    downstream: dict[str, list[str]]
    """For each claim that kept its verdict, the changed claims that it rests on."""
    readings: list[Drift] = []

    @property
    def regressed(self) -> bool:
        return any(flip.regressed for flip in self.verdicts)

    @property
    def headline(self) -> str:
        if not self.verdicts:
            return "No verdict changed."
        count, lost = len(self.verdicts), sum(flip.regressed for flip in self.verdicts)
        changed = "1 verdict changed" if count == 1 else f"{count} verdicts changed"
        if not lost:
            return f"{changed}; every claim that held still does."
        if lost == 1:
            return f"{changed}; 1 claim that held no longer does."
        return f"{changed}; {lost} claims that held no longer do."


class Results(Record):
    format: int = FORMAT
    scenario: Scenario
    seed: int
    profile: str
    versions: dict[str, str]
    partial: bool
    experiments: bool = False
    paths: list[str] = []
    """Where the checks were, as the user gave it. Empty for the shipped checks."""
    papers: dict[str, PaperInfo]
    claims: list[ClaimResult]
    changes: Changes | None = None
    warnings: list[str] = []

    def broken_assumptions(self) -> dict[str, list[str]]:
        """For each paper whose family breaks the scenario's own assumptions, their names."""
        broken = {
            name: [key for key, row in paper.audit.family.items() if not row.holds]
            for name, paper in self.papers.items()
            if paper.audit is not None
        }
        return {name: keys for name, keys in broken.items() if keys}


def storable(record: _R) -> _R:
    """The record, with text that is no Unicode spelled out, as from a file's undecodable name."""

    def mended(value: Any) -> Any:
        if isinstance(value, dict):
            return {mended(key): mended(each) for key, each in value.items()}
        if isinstance(value, list | tuple):
            return [*map(mended, value)]
        return value.encode(errors="backslashreplace").decode() if isinstance(value, str) else value

    try:
        record.model_dump_json()
    except ValueError:
        return record.model_validate(mended(record.model_dump()))
    return record
