"""`lemmacheck train`."""

from theory._options import Json, ScenarioName, Seed
from theory.cli._simulation import SETTINGS as SETTINGS
from theory.cli._simulation import AtD, Help, Words, open_model


def command(
    words: Words = None,
    scenario: ScenarioName = None,
    at_d: AtD = None,
    seed: Seed = 0,
    json: Json = False,
    _: Help = False,
) -> None:
    """Run a paper's simulation once."""
    model, options = open_model("train", words, scenario, at_d)
    model.train(seed, json, **options)
