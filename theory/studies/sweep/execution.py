"""Run cells on this machine's cores or on a Dask cluster, with the same results."""

import asyncio
import logging
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError
from contextlib import contextmanager
from functools import partial
from typing import Any

from joblib import delayed
from threadpoolctl import threadpool_limits

from theory._workers import parallel
from theory.errors import Inconclusive, InputError
from theory.studies.sweep.grid import Cell
from theory.studies.sweep.store import Row

Simulate = Callable[[Cell], Row]
Executor = Callable[[Simulate, Sequence[Cell]], Iterator[tuple[Cell, Row]]]
"""Yields each cell with its row as soon as it is done."""

CONNECT_SECONDS = 10.0
_KEPT = "The finished cells are kept: run the same command again."
_DIED = f"a worker died, perhaps for want of memory. {_KEPT}"
# BLAS's thread count and the warning filters are the process's, and Dask's workers have threads.
_ONE_AT_A_TIME = threading.Lock()


@contextmanager
def executor(jobs: int, scheduler: str | None) -> Iterator[Executor]:
    """`jobs` processes here, unless there is a scheduler's address."""
    if scheduler is None:
        yield partial(_locally, jobs)
    else:
        with _connect(scheduler) as client:
            yield partial(_on_cluster, client)


def _run(simulate: Simulate, cell: Cell) -> tuple[Cell, Row]:
    # One thread, or the rounding of sums would depend on the number of cores.
    with _ONE_AT_A_TIME, threadpool_limits(1):
        return cell, simulate(cell)


def _locally(jobs: int, simulate: Simulate, cells: Sequence[Cell]) -> Iterator[tuple[Cell, Row]]:
    workers = max(1, min(jobs, len(cells)))
    try:
        yield from parallel(workers, ordered=False)(delayed(_run)(simulate, cell) for cell in cells)
    except BrokenExecutor:
        raise Inconclusive(_DIED) from None


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError('--scheduler needs Dask: pip install ".[cluster]" in a clone.') from None
    # It would log a page of tracebacks for a lost connection, which is reported below in one line.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    # Dask would read a missing host or port as leave to try defaults of its own.
    host, _, port = address.rpartition("://")[2].rpartition(":")
    if not (host and port.isdecimal() and 0 < int(port) < 2**16):
        raise InputError(f"--scheduler {address}: write the address as tcp://HOST:PORT.")
    try:
        # A client would wait for ever on a port that is open and silent, whatever its timeout.
        if asyncio.run(asyncio.wait_for(_kind_of_server(address), CONNECT_SECONDS)) == "Scheduler":
            return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (ValueError, TypeError) as error:
        raise InputError(f"--scheduler {address}: {error}.") from None
    except (
        OSError,
        MemoryError,
    ):  # Another protocol's reply reads as the length of a huge message.
        pass
    raise InputError(
        f"--scheduler {address}: no Dask scheduler answered in {CONNECT_SECONDS:g} s. "
        "Check the address, or leave the option out to run here."
    )


async def _kind_of_server(address: str) -> str:
    from distributed import Security, rpc

    async with rpc(address, connection_args=Security().get_connection_args("client")) as server:
        return (await server.identity())["type"]


def _on_cluster(
    client: Any, simulate: Simulate, cells: Sequence[Cell]
) -> Iterator[tuple[Cell, Row]]:
    from distributed import KilledWorker, as_completed

    if cells and not client.nthreads():
        print("The scheduler has no workers yet. Waiting for one.", file=sys.stderr)
    # Dask would take a named tuple apart, so each cell travels inside a function of its own.
    futures = [client.submit(partial(_run, simulate, cell), pure=False) for cell in cells]
    try:
        for future in as_completed(futures, loop=client.loop):
            yield future.result()
    except (CancelledError, OSError):
        raise Inconclusive(f"the connection to the cluster was lost. {_KEPT}") from None
    except KilledWorker:
        raise Inconclusive(_DIED) from None
    except ImportError as error:
        raise InputError(
            f"--scheduler: the cluster lacks a package ({error}). Install Lemmacheck on it."
        ) from None
