"""What all the claims of one run have in common."""

import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field

from theory._seeds import derive_seed
from theory.claims.catalog import Catalog
from theory.orders.relations import Comparison
from theory.results.records import RERUN
from theory.results.scenario import Scenario
from theory.search.profiles import PROFILES, Profile
from theory.store.sources import Sources
from theory.store.work import Store


@dataclass(frozen=True)
class Run:
    scenario: Scenario
    profile: Profile = PROFILES["default"]
    seed: int = 0
    store: Store = field(default_factory=Store)
    catalog: Catalog = field(default_factory=Catalog)
    sources: Mapping[str, Sources] = field(default_factory=dict)
    """By id, those of the claims whose work may be kept for later runs."""
    controls: bool = False
    experiments: bool = False
    paths: tuple[str, ...] = ()
    only_own_family: bool = False
    """Try asymptotic claims on the scenario's family alone, as an ablation does."""
    explains: bool = False
    """Find what would exclude any family that refutes, and not only one that was searched for."""
    broken: Comparison | None = None
    """What an ablation has dropped, and every finite setting is to break."""

    @property
    def is_a_study(self) -> bool:
        """Whether it is one of the many runs of an ablation or a repair."""
        return self.only_own_family or self.explains

    def seeds(self, count: int) -> list[int]:
        """For replicates. Claims share them, and so may share their runs."""
        return [derive_seed(self.seed, k) % 2**32 for k in range(count)]

    def demonstration_command(self, claim_id: str) -> str:
        seed = ["--seed", str(self.seed)] * bool(self.seed)
        return shlex.join(["lemmacheck", "demonstrate", claim_id, *self.paths, *seed])

    def command(self, claim_id: str, *, controls: bool = False) -> str:
        """The command that checks one claim again, as this run did."""
        words = ["lemmacheck", "verify", *self.paths, "--only", claim_id]
        for option, value, default in (
            ("--scenario", self.scenario.source, None if self.paths else "default"),
            ("--profile", self.profile.name, "default"),
            ("--seed", str(self.seed), "0"),
        ):
            words += [option, value] if value != default else []
        words += ["--experiments"] * self.experiments + ["--controls"] * controls
        return shlex.join([*words, "--out", f"reports/{RERUN}"])
