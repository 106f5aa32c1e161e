"""The `lemmacheck` command: one thin module per subcommand, and those that papers announce.

Each module imports its machinery inside the command, so that `--help` stays quick.
"""

import sys
from importlib import import_module
from importlib.metadata import entry_points, version
from itertools import pairwise
from typing import Annotated

import typer

from theory.errors import Inconclusive, InputError

# Each name is a module of this package with a function `command`.
_COMMANDS = (
    *("verify", "list", "show", "replay", "demonstrate", "report", "diff", "baseline", "new"),
    *("assumptions", "ablate", "repair", "proofread"),
)
# Given a PATH, these run the simulation that it names. Without one, they are an installed paper's.
_BY_PATH = ("train", "sweep")
_FLAGS = ("--json", "--help", "--")


def _print_version(asked: bool) -> None:
    if asked:
        print(f"lemmacheck {version('lemmacheck')}")
        raise typer.Exit


def _lemmacheck(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Test the claims of learning-theory papers the way pytest tests code."""


def _application(words: list[str]) -> typer.Typer:
    app = typer.Typer(
        callback=_lemmacheck,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    announced = {each.name: each for each in entry_points(group="lemmacheck.commands")}
    own = [*_COMMANDS, *(name for name in _BY_PATH if name not in announced or _has_path(words))]
    for name in own:
        app.command(name)(import_module(f"{__name__}.{name}").command)
    for name, each in announced.items():
        if name not in own:
            app.command(name)(each.load())
    return app


def _has_path(words: list[str]) -> bool:
    """Whether a word after the command's name is neither an option nor an option's value."""
    return any(
        not word.startswith("-")
        and (not before.startswith("-") or "=" in before or before in _FLAGS)
        for before, word in pairwise(words)
    )


def main(arguments: list[str] | None = None) -> None:
    """Run the command line. Bad input ends in one message and status 2."""
    try:
        _application(sys.argv[1:] if arguments is None else arguments)(
            arguments, prog_name="lemmacheck"
        )
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        raise SystemExit(2) from None
    except Inconclusive as reason:
        print(f"inconclusive: {reason}", file=sys.stderr)
        raise SystemExit(1) from None
