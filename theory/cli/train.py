"""`lemmacheck train PATH`."""

from theory._options import Json, ScenarioName, Seed
from theory._terminal import columns, show, show_json
from theory.cli._simulation import AtD, PaperPath, open_simulation


def command(
    path: PaperPath,
    scenario: ScenarioName = None,
    at_d: AtD = None,
    seed: Seed = 0,
    json: Json = False,
) -> None:
    """Run your paper's simulation once."""
    simulation = open_simulation(path, scenario, at_d)
    measures = simulation.run(seed)
    if json:
        show_json(measures)
        return
    setting = ", ".join(f"{name} = {value:.6g}" for name, value in simulation.numbers.items())
    show([f"{simulation.paper.name}, seed {seed}: {setting}"])
    show(columns([(name, f"{value:.6g}") for name, value in measures.items()]))
