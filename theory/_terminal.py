"""What commands print: columns that wrap to the terminal, JSON, and progress bars."""

import json
import shutil
import sys
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TextIO

from pydantic_core import to_json

_WIDTH_OFF_TERMINAL = 120
_LEAST_LAST_COLUMN = 40
_GLUE = "\N{NO-BREAK SPACE}"


def columns(rows: Sequence[Sequence[str]], *, indent: int = 2, wrap: bool = True) -> Iterator[str]:
    """Align the rows, without the columns that are empty. The last column wraps."""
    kept = [column for column in zip(*rows, strict=True) if any(column)]
    widths = [max(map(len, column)) for column in kept[:-1]]
    margin = indent + sum(width + 2 for width in widths)
    room = max(
        shutil.get_terminal_size((_WIDTH_OFF_TERMINAL, 0)).columns - margin, _LEAST_LAST_COLUMN
    )
    for *cells, last in zip(*kept, strict=True):
        start = " " * indent + "".join(c.ljust(w + 2) for c, w in zip(cells, widths, strict=True))
        lines = (
            line for part in last.split("\n") for line in (_wrapped(part, room) if wrap else [part])
        )
        yield (start + f"\n{' ' * margin}".join(lines)).rstrip()


def _wrapped(text: str, width: int) -> list[str]:
    glued = text.replace(" = ", f"{_GLUE}={_GLUE}")
    lines = textwrap.wrap(glued, width, break_long_words=False, break_on_hyphens=False)
    return [line.replace(_GLUE, " ") for line in lines]


def abridged(texts: list[str], most: int = 8) -> list[str]:
    return [*texts[:most], f"and {len(texts) - most} more"] if len(texts) > most + 1 else texts


def value_text(value: object, digits: int = 6) -> str:
    """A measurement, on one line."""
    if isinstance(value, list):
        return f"[{', '.join(abridged([value_text(each, digits) for each in value]))}]"
    if isinstance(value, dict):
        return f"({', '.join(f'{k} = {value_text(each, digits)}' for k, each in value.items())})"
    return f"{value:.{digits}g}" if isinstance(value, float) else str(value)


def show(lines: Iterable[str], stream: TextIO | None = None) -> None:
    """Print the lines. Control characters, which a file could hold, never reach the terminal."""
    encoding = (stream or sys.stdout).encoding or "utf-8"
    for line in lines:
        text = "".join(c if c.isprintable() or c == "\n" else " " for c in line)
        print(text.encode(encoding, "backslashreplace").decode(encoding), file=stream)


def warn(warnings: Iterable[str]) -> None:
    show((f"warning: {each}" for each in warnings), sys.stderr)


def show_json(document: object) -> None:
    """Print plain data and models as strict JSON, in ASCII."""
    print(json.dumps(json.loads(to_json(document, inf_nan_mode="strings")), indent=1))


@contextmanager
def progress(description: str, total: int, *, done: int = 0) -> Iterator[Callable[[int], None]]:
    """A bar on standard error, on a terminal only. Yields a function that advances it."""
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(escape(description), total=total, completed=done)
        yield lambda units: bar.advance(task, units)
