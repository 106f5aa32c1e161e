"""One set of inputs to a check, and what has come of it so far."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from theory._seeds import seed_of
from theory.claims.findings import Refuted
from theory.judging.comparisons import Score
from theory.measuring.starts import seed_globals
from theory.search import cases
from theory.search.choices import Key


@dataclass
class Case:
    encoded: dict[str, Any] = field(default_factory=dict)
    described: dict[str, str] = field(default_factory=dict)
    """Both are of the inputs as they were before the check could change them in place."""
    seed: int = 0
    scores: dict[Hashable, Score] = field(default_factory=dict)
    """How near it has come to breaking each comparison."""
    refutation: Refuted | None = None
    choices: Mapping[Key, Any] = field(default_factory=dict)
    """From which the strategies made its inputs, if a search has drawn them."""

    @classmethod
    def of(cls, inputs: Mapping[str, Any], seed: int, claim_id: str, repeat: int) -> "Case":
        """It also seeds the global generators, to which Hypothesis would give one seed for all."""
        case = cls()

        def note(drawn: Mapping[str, Any]) -> None:
            case.encoded = case.encoded | {k: cases.encode(drawn[k]) for k in sorted(drawn)}
            case.described |= cases.describe(drawn)
            key = int(seed), claim_id, case.encoded, *filter(None, [repeat])
            case.seed = seed_of(repr(key))
            seed_globals(case.seed)

        note(inputs)
        for name, each in inputs.items():
            if isinstance(each, cases.Draws):
                each.after_draw = partial(note, {name: each})
        return case
