"""This paper's commands, announced in pyproject.toml."""

from typing import TYPE_CHECKING

from theory import InputError
from theory._terminal import warn

if TYPE_CHECKING:
    from theory.results.scenario import Scenario

MOST_STEPS = 1e9
"""Of those that are taken one by one. This many take more than a day."""


def open_scenario(source: str | None, command: str) -> "Scenario":
    """One that is about another paper alone must not start this paper's model."""
    from theory.cutmix.paper import PAPER
    from theory.scenarios.files import load_scenario
    from theory.scenarios.idle import idle_edits

    scenario = load_scenario(source or "default")
    if scenario.edited and PAPER.name not in scenario.edited:
        raise InputError(
            f"{source}: is about {scenario.edited[0]}, and this is the model of {PAPER.name}. "
            f"Give the folder of that paper's checks: lemmacheck {command} PATH --scenario {source}"
        )
    warn(idle_edits(scenario, [PAPER.name]))
    return scenario
