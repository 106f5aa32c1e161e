"""Progress bars: on standard error, and on a terminal only."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress(description: str, total: int, *, done: int = 0) -> Iterator[Callable[[int], None]]:
    """Yield a function that advances the bar by a number of units."""
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(escape(description), total=total, completed=done)
        yield lambda units: bar.advance(task, units)
