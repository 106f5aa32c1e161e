"""The constants of a family that a claim about all large d leaves free."""

from collections.abc import Collection
from dataclasses import dataclass

from theory.errors import InputError
from theory.orders.assumptions import Assumptions
from theory.orders.expression import CONSTANT
from theory.orders.family import Family
from theory.scenarios.papers import Parameters


@dataclass(frozen=True)
class Constants:
    """An order relation fixes no constant. Nor is a parameter fixed that no assumption names: only
    the paper's `Parameters` limit it."""

    assumptions: Assumptions
    own: Family
    parameters: Parameters | None
    declared: Collection[str] = ()
    """These have the values that the scenario gives them."""

    @property
    def symbols(self) -> list[str]:
        return sorted(
            {*self.assumptions.symbols, *self._parameters_of(self.own)} - {*self.declared}
        )

    def allow(self, family: Family) -> bool:
        """Whether the parameters that it has moved to another constant may have those values."""
        moved = dict(self._parameters_of(family).items() - self._parameters_of(self.own).items())
        try:
            return self.parameters is None or bool(self.parameters.but(**moved))
        except InputError:
            return False

    def _parameters_of(self, family: Family) -> dict[str, float]:
        """Those that stay constant along it."""
        fields = type(self.parameters).model_fields if self.parameters else {}
        values = family.at(1e10)
        return {
            name: values[name]
            for name, order in family.orders.items()
            if name in fields and order == CONSTANT
        }
