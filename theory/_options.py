"""Options that Lemmacheck's commands share with those of papers."""

from typing import Annotated

import typer

from theory.errors import InputError

ScenarioName = Annotated[
    str | None,
    typer.Option("--scenario", metavar="S", help="A shipped scenario's name, or a TOML file."),
]
Seed = Annotated[int, typer.Option(metavar="N", help="The seed of all random draws.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON and nothing else.")]
Jobs = Annotated[int | None, typer.Option(metavar="N", min=1, help="Default: one per core.")]


def whole_number(option: str, text: str, *, least: int, most: float = 1e300) -> float:
    """Read an option that may be as large as `1e80`."""
    from theory.scenarios.papers import parse_number

    try:
        value = parse_number(text.replace("_", ""))
    except ValueError as error:
        raise InputError(f"{option}: {error}.") from None
    if not isinstance(value, float) or not least <= value <= most or value % 1:
        raise InputError(f"{option} {text}: give a whole number from {least} to {most:g}.")
    return value
