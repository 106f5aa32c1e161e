"""The options with which both commands read their data."""

from functools import partial
from typing import Annotated, Any

import typer

from theory.experiments.training.recipe import Model, Pretrained


def _columns(help: str) -> Any:
    return typer.Option(metavar="COLUMN", help=f"{help} Repeatable.")


Label = Annotated[str, typer.Option(metavar="COLUMN", help="The column of labels.")]
Ignore = Annotated[list[str] | None, _columns("Leave a column out.")]
Use = Annotated[list[str] | None, _columns("A feature that looks like an identifier.")]
Text = Annotated[list[str] | None, _columns("Read a column as text.")]
Decimal = Annotated[
    str | None, typer.Option(metavar="MARK", help="'.' or ',', where the file leaves it open.")
]


def reading(
    model: Model | Pretrained | None,
    label: str,
    ignore: Ignore,
    use: Use,
    text: Text,
    decimal: Decimal,
) -> dict[str, Any]:
    """As the arguments of `datasets.load`."""
    columns = {"ignore": ignore or (), "use": use or (), "text": text or ()}
    options: dict[str, Any] = {"label": label, "decimal": decimal, **columns}
    if isinstance(model, Pretrained):
        from theory.experiments.training.pretrained import tokenised

        options["tokenise"] = partial(tokenised, model)
    return options
