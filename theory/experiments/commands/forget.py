"""`lemmacheck forget`: learning and forgetting times for every row of a labelled table."""

from pathlib import Path
from typing import Annotated

import typer

from theory._files import write_text
from theory.experiments import require_extra
from theory.experiments.training.recipe import Model

Label = Annotated[str, typer.Option(metavar="COLUMN", help="The column of labels.")]
Ignore = Annotated[
    list[str] | None, typer.Option(metavar="COLUMN", help="Leave a column out. Repeatable.")
]
Decimal = Annotated[
    str | None, typer.Option(metavar="MARK", help="'.' or ',', where the file leaves it open.")
]
Seed = Annotated[int, typer.Option(min=0, help="Every split and training derives from it.")]
Device = Annotated[str | None, typer.Option(help="Such as cpu or cuda:1. [default: a GPU, if any]")]


def command(
    data: Annotated[
        str,
        typer.Argument(
            metavar="DATA", help="A CSV or npz file, a CIFAR or MNIST folder, or 'digits'."
        ),
    ],
    out: Annotated[Path, typer.Option(help="Where the scores go.")] = Path("scores.csv"),
    label: Label = "label",
    ignore: Ignore = None,
    decimal: Decimal = None,
    plot: Annotated[
        Path | None, typer.Option(help="A PNG, SVG or PDF file. [default: --out, ending in .png]")
    ] = None,
    seeds: Annotated[int, typer.Option(min=1, help="How many random splits to average.")] = 5,
    seed: Seed = 0,
    model: Annotated[Model, typer.Option(help="All but mlp need images.")] = Model.MLP,
    epochs: Annotated[int, typer.Option(min=1, help="Per stage.")] = 50,
    rate: Annotated[
        float | None, typer.Option(help="Peak learning rate. [default: 0.1, less on small tables]")
    ] = None,
    device: Device = None,
    checkpoints: Annotated[
        Path | None, typer.Option(help="A folder in which to save each epoch and resume from.")
    ] = None,
) -> None:
    """Score how soon each row is learned and forgotten, to find wrong labels."""
    require_extra()
    from theory.experiments.commands import destinations
    from theory.experiments.data import datasets
    from theory.report.figures import check_suffix, save

    plot = plot or out.parent / f"{out.stem}.png"
    source = datasets.load(data, label=label, ignore=ignore or (), decimal=decimal)
    examples = source.train
    destinations.check({"--out": out, "--plot": plot}, source=Path(data))
    check_suffix(plot)

    from theory.experiments import forget, plots
    from theory.experiments.second_split import pooled, second_split
    from theory.experiments.training.trainer import Runtime, replicates

    forget.check_replaceable(out)
    stages = forget.default_stages(len(examples), model=model, epochs=epochs, rate=rate)
    runtime = Runtime(device=device, checkpoints=checkpoints, title="forget")
    scores = pooled(
        [
            second_split(examples, stages, seed=drawn, runtime=titled)
            for drawn, titled in replicates(seed, seeds, runtime)
        ]
    )
    write_text(out, forget.scores_csv(examples, scores))
    save(plots.learning_against_forgetting(scores), plot)
    print(forget.overview(source, scores))
    print(f"Wrote {out} and {plot}.")
