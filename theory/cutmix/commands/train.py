"""`lemmacheck train`."""

import io
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from theory import InputError, outputs
from theory import _options as options
from theory._files import check_picture_suffix
from theory._terminal import progress, show_json
from theory.cutmix.commands import MOST_STEPS, open_scenario

if TYPE_CHECKING:
    from theory.cutmix.paper import Setting
    from theory.cutmix.training import Outcome


def command(
    method: Annotated[Literal["erm", "cutout", "cutmix"], typer.Option(case_sensitive=False)],
    steps: Annotated[str, typer.Option(metavar="N", help="Up to 1e300 for orthogonal and limit.")],
    engine: Annotated[
        Literal["dense", "gram", "orthogonal", "limit"], typer.Option(case_sensitive=False)
    ] = "gram",
    scenario: options.ScenarioName = None,
    at_d: Annotated[
        str | None, typer.Option(metavar="D", help="Take the scenario's family at this d.")
    ] = None,
    seed: options.Seed = 0,
    backend: Annotated[
        str, typer.Option(metavar="NAME", help="numpy, torch, cupy or array-api-strict.")
    ] = "numpy",
    device: Annotated[
        str | None, typer.Option(metavar="NAME", help="For torch: cpu, cuda, cuda:1, ...")
    ] = None,
    save: Annotated[
        Path | None, typer.Option(metavar="FILE.npz", help="Save X, y, W0 and W.")
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Plot the feature outputs: png, svg or pdf.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Train the Cutout/CutMix paper's network once.

    For a paper of your own, see `lemmacheck train PATH --help`.
    """
    from theory.cutmix.engines import limit
    from theory.cutmix.training import steps_taken, train
    from theory.simulate import backend_named

    setting = _setting(scenario, at_d)
    count = options.whole_number("--steps", steps, least=int(engine == "limit"))
    if engine == "limit" and (save or device or backend.casefold() != "numpy"):
        raise InputError("--engine limit has no arrays to --save, and no --backend or --device.")
    if engine == "orthogonal" and save:
        raise InputError("--engine orthogonal has no X to --save. Use --engine gram.")
    if (taken := steps_taken(setting, method, engine, count)) > MOST_STEPS:
        raise InputError(f"--steps {steps}: is too many to take one by one. Use --engine limit.")
    if save and save.suffix.casefold() != ".npz":
        raise InputError(f"--save {save}: name a file that ends in .npz.")
    if plot:
        check_picture_suffix(plot)
    outputs.check(*filter(None, [save, plot]))
    arrays = backend_named(backend, device)
    with progress(method, int(taken)) as advance:
        outcome = train(
            setting,
            method,
            engine,
            count,
            seed,
            backend=arrays,
            history=bool(plot),
            advance=advance,
        )
    objections = limit.objections(setting, method) if engine == "limit" else []
    if as_json:
        fields = ("train_accuracy", "test_accuracy", "feature_outputs", "seconds", "diverged")
        document = {name: getattr(outcome, name) for name in fields}
        show_json(document | {"valid": not objections, "objections": objections})
    else:
        print(
            f"{method} on {engine}: {count:.6g} steps at d = {setting.d:.6g}, n = {setting.n:.6g}"
        )
        print(_table(outcome))
    if objections:
        typer.echo(
            f"inconclusive: the limit engine is not valid: {'; '.join(objections)}.", err=True
        )
    if outcome.diverged:
        typer.echo(f"Training diverged at eta = {setting.eta:g}. Lower it.", err=True)
        raise typer.Exit(1)
    _write(outcome, setting, save, plot)


def _setting(source: str | None, at_d: str | None) -> "Setting":
    from theory.cutmix.paper import PAPER
    from theory.scenarios.checking import parameters_of

    scenario = open_scenario(source, "train")
    setting: Setting = parameters_of(scenario, PAPER)
    if at_d is None:
        return setting
    d = options.whole_number("--at-d", at_d, least=2)
    try:
        return setting.on(scenario.section(PAPER.name).parsed_family(), d)
    except InputError as error:
        raise InputError(f"--at-d {at_d}: the family has no setting there: {error}") from None


def _table(outcome: "Outcome") -> str:
    if outcome.test_accuracy is None or outcome.feature_outputs is None:
        return "diverged"

    def row(title: str, values: dict[str, float | None], style: str) -> str:
        cells = ("-" if value is None else format(value, style) for value in values.values())
        return f"{title:<15}" + "".join(f"{cell:>11}" for cell in cells)

    return "\n".join(
        [
            "\n" + " " * 15 + "".join(f"{name:>11}" for name in outcome.test_accuracy),
            row("test accuracy", outcome.test_accuracy, ".3f"),
            row("feature output", outcome.feature_outputs, ".4g"),
            f"\nTrain accuracy {outcome.train_accuracy:.3f}, in {outcome.seconds:.2f} s.",
        ]
    )


def _write(outcome: "Outcome", setting: "Setting", save: Path | None, plot: Path | None) -> None:
    import numpy as np

    from theory.cutmix.training import outputs_plot

    if save and (data := outcome.data):
        np.savez(file := io.BytesIO(), X=data.X, y=data.layout.y, W0=data.W0, W=outcome.W)
        outputs.write(outputs.Output(save, "npz", file.getvalue()))
    if plot:
        from theory.report.figures import save as save_figure
        from theory.report.figures import side_by_side

        curves = [outcome.curve(tier, tier) for tier in dict.fromkeys(setting.tiers)]
        save_figure(side_by_side(outputs_plot("Feature outputs", curves)), plot)
