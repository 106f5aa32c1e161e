"""`lemmacheck forget`: learning and forgetting times for every row of a labelled table."""

from itertools import combinations
from pathlib import Path
from typing import Annotated

import typer

from theory import outputs
from theory._files import check_picture_suffix
from theory.errors import InputError
from theory.experiments import require_extra
from theory.experiments.commands.sources import Decimal, Ignore, Label, Text, Use, reading
from theory.experiments.training.recipe import model_named

MODELS = "mlp; for images lenet or resnet-9, -18, -50; for text a Hugging Face name or a folder."
Seed = Annotated[int, typer.Option(min=0, help="Every split and training derives from it.")]
Device = Annotated[str | None, typer.Option(help="Such as cpu or cuda:1. [default: a GPU, if any]")]


def command(
    data: Annotated[
        str,
        typer.Argument(
            metavar="DATA", help="A table, an npz file, a folder of images, or 'digits'."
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
    seeds: Annotated[int, typer.Option(min=1, help="How many random splits to average.")] = 1,
    seed: Seed = 0,
    model: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help=f"{MODELS} [default: mlp; for image files a narrow resnet-9]"
        ),
    ] = None,
    epochs: Annotated[
        int | None,
        typer.Option(min=1, help="Per stage. [default: 50; 20 for image files; 4 for text]"),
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
    from theory.experiments.audit import run, scores_file
    from theory.experiments.audit.overview import overview
    from theory.experiments.data import datasets
    from theory.report.text import listed

    network, plot = model_named(model) if model else None, plot or out.parent / f"{out.stem}.png"
    source = datasets.load(data, **reading(network, label, ignore, use, text, decimal))
    gallery = plot.with_stem(f"{plot.stem}-suspects")
    written = {"--out": out, "--plot": plot}
    written |= {"the suspects' picture": gallery} if source.train.are_images else {}
    _check_distinct({"the data": Path(data), **written})
    outputs.check(*written.values())
    check_picture_suffix(plot)

    stages = run.default_stages(source, model=network, epochs=epochs, rate=rate)
    scores, diagnosis = run.audit(
        source.train, stages, seeds=seeds, seed=seed, device=device, checkpoints=checkpoints
    )
    outputs.write(outputs.Output(out, "csv", scores_file.scores_csv(source, scores, diagnosis)))
    run.draw(scores, diagnosis, plot)
    if source.train.are_images:
        run.draw_suspects(source, diagnosis, gallery)
    print(overview(source, scores, diagnosis))
    print(f"Wrote {listed([*map(str, written.values())])}.")


def _check_distinct(files: dict[str, Path]) -> None:
    for (one, first), (option, second) in combinations(files.items(), 2):
        linked = first.exists() and second.exists() and first.samefile(second)
        if linked or first.resolve() == second.resolve():
            raise InputError(f"{second}: {option} would overwrite {one}. Choose another name.")
