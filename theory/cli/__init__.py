"""The `lemmacheck` command: one thin module per subcommand, and those that papers announce.

Each module imports its machinery inside the command, so that `--help` stays quick.
"""

import sys
from importlib import import_module
from importlib.metadata import entry_points, version
from typing import Annotated

import typer

from theory.errors import Inconclusive, InputError

# Each name is a module of this package with a function `command`, and maybe Click's `SETTINGS`.
_COMMANDS = (
    *("verify", "list", "show", "replay", "demonstrate", "report", "diff", "baseline", "new"),
    *("assumptions", "ablate", "repair", "proofread", "train", "sweep"),
)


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


def _application(first: str) -> typer.Typer:
    """With that command alone, if the first argument names one of ours."""
    app = typer.Typer(
        callback=_lemmacheck,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for name in [first] if first in _COMMANDS else _COMMANDS:
        module = import_module(f"{__name__}.{name}")
        app.command(name, context_settings=getattr(module, "SETTINGS", None))(module.command)
    for each in () if first in _COMMANDS else entry_points(group="lemmacheck.commands"):
        if each.name not in _COMMANDS:
            app.command(each.name)(each.load())
    return app


def main(arguments: list[str] | None = None) -> None:
    """Run the command line. Bad input ends in one message and status 2."""
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        _application(arguments[0] if arguments else "")(arguments, prog_name="lemmacheck")
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        raise SystemExit(2) from None
    except Inconclusive as reason:
        print(f"inconclusive: {reason}", file=sys.stderr)
        raise SystemExit(1) from None
