"""Keep a claim's result, and give it again while nothing that it depends on has changed."""

import json
import sys
from dataclasses import dataclass
from functools import cached_property

import joblib

from theory.claims.attempt import Attempt
from theory.claims.runner import reproduction
from theory.results.records import ClaimResult


@dataclass
class Kept:
    attempt: Attempt

    def recall(self) -> ClaimResult | None:
        store = self.attempt.run.store
        for scope in _SCOPES:
            if (key := self._key(scope)) and (content := store.recall(key)):
                result = ClaimResult.model_validate_json(content)
                return result.model_copy(update={"reproduce": reproduction(self.attempt, result)})
        return None

    def keep(self, result: ClaimResult) -> None:
        """Not a result that the machine or the clock had a part in."""
        found = self.attempt.findings
        reads = self.attempt.tables_read - {"constants"}
        scope = (
            "section"
            if reads - {"parameters"}
            else "parameters"
            if self.attempt.tables_read
            else "nothing"
        )
        is_sound = (
            result.verdict != "error" and result.control != "missed" and not result.is_skipped
        )
        if is_sound and not found.is_cut_short and (key := self._key(scope)):
            self.attempt.run.store.keep(key, result.model_dump_json().encode())

    def _key(self, scope: str) -> str | None:
        claim, run = self.attempt.claim, self.attempt.run
        section = run.scenario.section(claim.paper)
        steps = [*run.catalog.steps_under(claim), run.catalog.step_names.get(claim.id, "")]
        tables = {
            "nothing": {},
            "parameters": section.model_dump(include={"parameters", "constants"}),
            "section": section.model_dump(exclude={"steps", "dropped_steps"})
            | {"steps": [(name, section.steps.get(name)) for name in steps]},
        }
        if self._fixtures is None:
            return None
        model = self.attempt.paper.parameters
        declared = claim.result("holds").model_dump_json(), claim.assuming, claim.examples
        inputs = declared, self._fixtures, run.seed, run.profile, run.controls, repr(model), scope
        files = [
            claim.file,
            claim.test_file,
            *(
                getattr(sys.modules.get(e.__module__), "__file__", None)
                for e in getattr(model, "__mro__", ())
            ),
        ]
        return run.store.lasting_key(
            (inputs, json.dumps(tables[scope])), map(str, filter(None, files))
        )

    @cached_property
    def _fixtures(self) -> str | None:
        """Taken before the check can change them."""
        try:
            return str(joblib.hash(dict(self.attempt.fixtures)))
        except Exception:  # What cannot be pickled may raise anything.
            return None


# How much of its paper's section a claim has read.
_SCOPES = ("nothing", "parameters", "section")
