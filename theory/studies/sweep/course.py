"""The course of a sweep: take up the file, run the cells that it lacks, and say what came of it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from joblib import cpu_count

from theory._files import check_picture_suffix
from theory._terminal import columns, progress
from theory.errors import InputError
from theory.studies.sweep.diagram import is_diagram
from theory.studies.sweep.execution import Simulate, executor
from theory.studies.sweep.grid import Cell
from theory.studies.sweep.store import Layout, Row, opened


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


def sweep(
    simulate: Simulate,
    cells: Sequence[Cell],
    layout: Layout,
    out: Path,
    jobs: int | None,
    scheduler: str | None,
    *,
    room: int | None = None,
) -> Swept:
    """By default there is a process for each core, as far as there is `room` for them."""
    if jobs and scheduler is not None:
        raise InputError(
            "--jobs counts processes here, and --scheduler runs elsewhere. Choose one."
        )
    jobs = jobs or min(cpu_count(), room or len(cells))
    with executor(jobs, scheduler) as run, opened(out, layout) as table:
        # Whether a cell fits depends on the machine, so such a row is never final.
        done = {cell for cell, row in table.rows.items() if row.status != "too-large"}
        pending = [cell for cell in cells if cell not in done]
        with progress("sweep", len(cells), done=len(cells) - len(pending)) as advance:
            for cell, row in run(simulate, pending):
                table.add(cell, row)
                advance(1)
    return Swept({cell: table.rows[cell] for cell in cells}, len(cells) - len(pending))


def image_for(out: Path, plot: Path | None) -> Path:
    if out.suffix.casefold() != ".csv":
        raise InputError(f"--out {out}: name a .csv file.")
    image = plot or out.with_suffix(".png")
    check_picture_suffix(image)
    if plot is None and image.exists() and not is_diagram(image):
        raise InputError(f"{image}: is no sweep's diagram, and is left as it is. Give --plot FILE.")
    return image
