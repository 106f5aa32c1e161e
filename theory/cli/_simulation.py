"""What `train` and `sweep` share: find the paper's model, and read the options that it adds."""

import inspect
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import distribution
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Annotated, Any

import typer

from theory._options import whole_number
from theory._terminal import warn
from theory.cli._options import open_checks
from theory.errors import InputError

if TYPE_CHECKING:
    from theory.results.scenario import Scenario
    from theory.scenarios.papers import Paper
    from theory.studies.models import Model

SETTINGS = {"ignore_unknown_options": True, "help_option_names": []}


def _print_help(context: typer.Context, is_asked: bool) -> None:
    if is_asked:
        paper = _shipped_paper()
        adder = _parser(getattr(_model_of(paper), str(context.info_name)))
        options = adder.get_help(adder.make_context("", [], resilient_parsing=True))
        print(context.get_help())
        print(f"\nWithout a PATH it runs the paper {paper.name}, which adds:", end="")
        print(options.partition("Options:")[2])
        raise typer.Exit


Words = Annotated[
    list[str] | None, typer.Argument(metavar="PATH", help="The checks of your paper.")
]
AtD = Annotated[str | None, typer.Option(metavar="D", help="Take the scenario's family at this d.")]
Help = Annotated[
    bool, typer.Option("--help", is_eager=True, callback=_print_help, help="Show this and exit.")
]


def open_model(
    command: str, words: list[str] | None, source: str | None, at_d: str | None
) -> "tuple[Model, dict[str, Any]]":
    """The words are a PATH, if any, and then the options of the model's own."""
    from theory.scenarios.idle import idle_edits

    words = [*(words or [])]
    if words and not words[0].startswith("-"):
        paper, scenario = _paper_under(Path(words.pop(0)), source)
    else:
        scenario = _scenario_about(paper := _shipped_paper(), source, command)
    made = _model_of(paper)
    options = _parser(getattr(made, command)).main(
        words, f"lemmacheck {command}", standalone_mode=False
    )
    warn(idle_edits(scenario, [paper.name]))
    (label, section), *others = scenario.section(paper.name).cases().items()
    if others:
        warn([f"A constant has several values. This is for the first: {label}."])
    model = made(paper, scenario.with_section(paper.name, section))
    return model if at_d is None else model.at_size(whole_number("--at-d", at_d, least=2)), options


def _paper_under(path: Path, source: str | None) -> "tuple[Paper, Scenario]":
    checks = open_checks([path], source)
    able = checks.simulated_papers()
    if not able:
        raise InputError(
            f"{path}: names no simulation. Give its Paper(…) a `simulation`: a function of "
            "(parameters, seed) that returns numbers by name."
        )
    if len(able) > 1:
        raise InputError(f"{path}: has {able[0].name} and {able[1].name}. Give the folder of one.")
    return able[0], checks.scenario


def _shipped_paper() -> "Paper":
    shipped = distribution("lemmacheck").entry_points.select(group="lemmacheck.papers")
    return next(paper for each in shipped if (paper := each.load()).simulation)


def _scenario_about(paper: "Paper", source: str | None, command: str) -> "Scenario":
    """One that is about another paper alone must not start this paper's model."""
    from theory.scenarios.files import load_scenario

    scenario = load_scenario(source or "default")
    if scenario.edited and paper.name not in scenario.edited:
        raise InputError(
            f"{source}: is about {scenario.edited[0]}, and this is the model of {paper.name}. "
            f"Give the folder of that paper's checks: lemmacheck {command} PATH --scenario {source}"
        )
    return scenario


def _model_of(paper: "Paper") -> "Callable[[Paper, Scenario], Model]":
    from theory.studies.simulation import Simulation

    if not isinstance(paper.simulation, str):
        return Simulation
    with suppress(ImportError, AttributeError, ValueError):
        if isinstance(found := resolve_name(paper.simulation), type):
            return found
    raise InputError(f"{paper.name}: `simulation` takes the function itself, and not its name.")


def _parser(method: Callable[..., object]) -> Any:
    """A command that has the method's keyword-only parameters as options, and returns them."""

    def given(**options: Any) -> dict[str, Any]:
        return options

    own = [e for e in inspect.signature(method).parameters.values() if e.kind is e.KEYWORD_ONLY]
    vars(given)["__signature__"] = inspect.Signature(own)
    given.__annotations__ = {each.name: each.annotation for each in own}
    app = typer.Typer(add_completion=False, rich_markup_mode=None)
    app.command(add_help_option=False)(given)
    return typer.main.get_command(app)
