"""`lemmacheck forget`: learning and forgetting times for every row of a labelled table."""

from pathlib import Path
from typing import Annotated, Any

import typer

from theory._files import write_text
from theory.experiments import require_extra
from theory.experiments.training.recipe import model_named

Label = Annotated[str, typer.Option(metavar="COLUMN", help="The column of labels.")]
Ignore = Annotated[
    list[str] | None, typer.Option(metavar="COLUMN", help="Leave a column out. Repeatable.")
]
Use = Annotated[
    list[str] | None,
    typer.Option(metavar="COLUMN", help="A feature that looks like an identifier. Repeatable."),
]
Text = Annotated[
    list[str] | None, typer.Option(metavar="COLUMN", help="Read a column as text. Repeatable.")
]
MODELS = "mlp; for images lenet or resnet-9, -18, -50; for text a Hugging Face name or a folder."
Decimal = Annotated[
    str | None, typer.Option(metavar="MARK", help="'.' or ',', where the file leaves it open.")
]
Seed = Annotated[int, typer.Option(min=0, help="Every split and training derives from it.")]
Device = Annotated[str | None, typer.Option(help="Such as cpu or cuda:1. [default: a GPU, if any]")]


def command(
    data: Annotated[
        str,
        typer.Argument(
            metavar="DATA", help="A table, an npz file, a folder of official files, or 'digits'."
        ),
    ],
    out: Annotated[Path, typer.Option(help="Where the scores go.")] = Path("scores.csv"),
    label: Label = "label",
    ignore: Ignore = None,
    use: Use = None,
    text: Text = None,
    decimal: Decimal = None,
    plot: Annotated[
        Path | None, typer.Option(help="A PNG, SVG or PDF file. [default: --out, ending in .png]")
    ] = None,
    seeds: Annotated[int, typer.Option(min=1, help="How many random splits to average.")] = 2,
    seed: Seed = 0,
    model: Annotated[str, typer.Option(metavar="NAME", help=MODELS)] = "mlp",
    epochs: Annotated[
        int | None, typer.Option(min=1, help="Per stage. [default: 50; 8 for text]")
    ] = None,
    rate: Annotated[
        float | None,
        typer.Option(help="Peak learning rate. [default: 0.1; less for few rows or text]"),
    ] = None,
    device: Device = None,
    checkpoints: Annotated[
        Path | None, typer.Option(help="A folder in which to save each epoch and resume from.")
    ] = None,
) -> None:
    """Score how soon each row is learned and forgotten, to find wrong labels."""
    require_extra()
    from theory.experiments import plots
    from theory.experiments.audit import run, scores_file
    from theory.experiments.audit.diagnosis import Kind
    from theory.experiments.audit.overview import overview
    from theory.experiments.commands import destinations
    from theory.experiments.data import datasets
    from theory.experiments.training.pretrained import tokeniser_of
    from theory.experiments.training.trainer import Runtime
    from theory.report.figures import check_suffix, save

    network, plot = model_named(model), plot or out.parent / f"{out.stem}.png"
    columns: dict[str, Any] = {"ignore": ignore or (), "use": use or (), "text": text or ()}
    source = datasets.load(
        data, label=label, tokenise=tokeniser_of(network), decimal=decimal, **columns
    )
    destinations.check({"--out": out, "--plot": plot}, source=Path(data))
    check_suffix(plot)
    scores_file.check_replaceable(out, plot)

    stages = run.default_stages(len(source.train), model=network, epochs=epochs, rate=rate)
    runtime = Runtime(device=device, checkpoints=checkpoints, title="forget")
    scores, diagnosis = run.audit(source.train, stages, seeds=seeds, seed=seed, runtime=runtime)
    write_text(out, scores_file.scores_csv(source, scores, diagnosis))
    kinds = {str(kind): diagnosis.kinds == kind for kind in Kind}
    save(plots.learning_against_forgetting(scores, kinds), plot, Creator=scores_file.CREATOR)
    print(overview(source, scores, diagnosis))
    print(f"Wrote {out} and {plot}.")
