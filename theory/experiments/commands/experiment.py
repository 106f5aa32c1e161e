"""`lemmacheck experiment`: run one of the papers' experiments on real data."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from theory import outputs
from theory.errors import InputError, did_you_mean
from theory.experiments import require_extra
from theory.experiments.commands.forget import MODELS, Device, Seed
from theory.experiments.commands.sources import Decimal, Ignore, Label, Text, Use, reading
from theory.experiments.presets import PRESETS
from theory.experiments.training.recipe import Optimizer, Schedule, model_named


def command(
    name: Annotated[
        str | None, typer.Argument(metavar="[PRESET]", help="Leave it out to list the presets.")
    ] = None,
    data: Annotated[
        str | None,
        typer.Option(help="A folder of official files or of images, a table or an npz file."),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(help="For results and checkpoints. [default: reports/experiments/PRESET]"),
    ] = None,
    seeds: Annotated[int | None, typer.Option(min=1, help="How many times to repeat.")] = None,
    seed: Seed = 0,
    examples: Annotated[int | None, typer.Option(min=4, help="Take at most so many.")] = None,
    model: Annotated[str | None, typer.Option(metavar="NAME", help=MODELS)] = None,
    width: Annotated[int | None, typer.Option(min=1, help="A ResNet's first channels.")] = None,
    optimizer: Optimizer | None = None,
    schedule: Schedule | None = None,
    rate: Annotated[float | None, typer.Option(help="Peak learning rate.")] = None,
    batch_size: Annotated[int | None, typer.Option(min=4)] = None,
    epochs: Annotated[int | None, typer.Option(min=1, help="Per stage, at most.")] = None,
    steps: Annotated[int | None, typer.Option(min=1, help="End each epoch after so many.")] = None,
    label: Label = "label",
    ignore: Ignore = None,
    use: Use = None,
    text: Text = None,
    decimal: Decimal = None,
    device: Device = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the summary as JSON.")] = False,
) -> None:
    """Run one of the papers' experiments on real data. Run it again to resume."""
    if name is None:
        about = {key: preset.about for key, preset in PRESETS.items()}
        listing = "\n".join(f"{key:<24}{text}" for key, text in about.items())
        print(json.dumps(about, indent=2) if as_json else listing)
        return
    if name not in PRESETS:
        raise InputError(
            f"There is no preset {name!r}.{did_you_mean(name, PRESETS)} "
            "`lemmacheck experiment` lists them."
        )
    require_extra()
    from theory.experiments import studies, summary
    from theory.experiments.data import datasets
    from theory.experiments.training.trainer import Runtime
    from theory.report.figures import save

    preset = replace(PRESETS[name], seeds=seeds or PRESETS[name].seeds).changed(
        model=model_named(model) if model else None,
        width=width,
        optimizer=optimizer,
        schedule=schedule,
        rate=rate,
        batch_size=batch_size,
        epochs=epochs,
        steps_per_epoch=steps,
    )
    if examples:
        preset = replace(preset, reduction=replace(preset.reduction, examples=examples))
    options = reading(preset.reference.model, label, ignore, use, text, decimal)
    sources = datasets.for_preset(preset.data, data, **options)
    out = out or Path("reports", "experiments", name)
    outputs.check(*(out / each for each in ("summary.json", *studies.FIGURES)))
    runtime = Runtime(device=device, checkpoints=out / "checkpoints", title=name)
    findings = studies.run(preset, sources, seed=seed, runtime=runtime)

    results = summary.summarise(name, preset, sources, findings.samples, seed=seed)
    document = json.dumps(results, indent=2, allow_nan=False)
    for file, figure in findings.figures.items():
        save(figure, out / file)
    outputs.write(outputs.Output(out / "summary.json", "json", document + "\n"))
    wrote = f"Wrote summary.json, {', '.join(findings.figures)} and checkpoints/ in {out}."
    print(document if as_json else f"{summary.as_text(results)}\n{wrote}")
