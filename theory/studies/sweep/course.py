"""The course of a sweep: take up the file, run the cells that it lacks, and say what came of it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from joblib import cpu_count

from theory import outputs
from theory._files import check_picture_suffix
from theory._terminal import columns, progress
from theory.errors import InputError
from theory.studies.sweep.execution import Simulate, executor
from theory.studies.sweep.grid import Cell
from theory.studies.sweep.store import Layout, Row, Table, opened

if TYPE_CHECKING:
    from theory.studies.sweep.diagram import Diagram

SEEDS = 3
_RECHECKED = 4


@dataclass(frozen=True)
class Plan:
    simulate: Simulate
    cells: Sequence[Cell]
    layout: Layout
    diagram: "Callable[[Mapping[Cell, Row]], Diagram | None]"
    room: int | None = None
    """How many cells are sure to fit in the memory at once."""


@dataclass(frozen=True)
class Swept:
    rows: Mapping[Cell, Row]
    reused: int

    def summary(self, names: Sequence[str]) -> Iterator[str]:
        """How many cells have each status, with the first one's reason."""
        yield f"{len(self.rows)} cells: {len(self.rows) - self.reused} run, {self.reused} reused."
        lines = []
        for status in sorted(
            {row.status for row in self.rows.values()}, key=lambda s: (s != "ok", s)
        ):
            cells = [cell for cell, row in self.rows.items() if row.status == status]
            at = ", ".join(f"{k} = {v:g}" for k, v in zip(names, cells[0].point, strict=True))
            note = self.rows[cells[0]].note
            lines.append((status, str(len(cells)), note and f"as at {at}: {note}"))
        yield from columns(lines)


def sweep(plan: Plan, out: Path, jobs: int | None, scheduler: str | None) -> Swept:
    """By default there is a process for each core, as far as there is room for them."""
    simulate, cells, layout = plan.simulate, plan.cells, plan.layout
    if jobs and scheduler is not None:
        raise InputError(
            "--jobs counts processes here, and --scheduler runs elsewhere. Choose one."
        )
    jobs = jobs or min(cpu_count(), plan.room or len(cells))
    with (
        executor(jobs, scheduler) as run,
        opened(out, layout, partial(_vet, partial(run, simulate), layout, out)) as table,
    ):
        # Whether a cell fits depends on the machine, so such a row is never final.
        done = {cell for cell, row in table.rows.items() if row.status != "too-large"}
        pending = [cell for cell in cells if cell not in done]
        with progress("sweep", len(cells), done=len(cells) - len(pending)) as advance:
            for cell, row in run(simulate, pending):
                table.add(cell, row)
                advance(1)
    return Swept({cell: table.rows[cell] for cell in cells}, len(cells) - len(pending))


def _vet(
    run: Callable[[list[Cell]], Iterator[tuple[Cell, Row]]], layout: Layout, out: Path, table: Table
) -> None:
    """A file of 776c393 names no code. It is taken up if cells spread over it come out the same."""
    if layout.code and not table.names_its_code:
        cells = sorted(table.rows)
        sample = sorted({*cells[:: max(1, len(cells) // _RECHECKED)], *cells[-1:]})
        if not all([table.has(cell, row) for cell, row in run(sample)]):  # noqa: C419
            raise InputError(
                f"{out}: the paper's code no longer gives these rows, and old rows are never mixed "
                "with new ones. Choose another --out, or move the file away."
            )


def image_for(out: Path, plot: Path | None) -> Path:
    if out.suffix.casefold() != ".csv":
        raise InputError(f"--out {out}: name a .csv file.")
    image = plot or out.with_suffix(".png")
    check_picture_suffix(image)
    outputs.check(image)
    return image
