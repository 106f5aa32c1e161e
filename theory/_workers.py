"""Worker processes that do not outlive their parent, however it ends."""

import os
import threading
import time
from contextlib import suppress
from typing import TYPE_CHECKING

import psutil

if TYPE_CHECKING:
    from joblib import Parallel

_PATIENCE_SECONDS = 0.2


def parallel(jobs: int, *, ordered: bool) -> "Parallel":
    """Runs `delayed` calls in so many processes, and yields their results."""
    from joblib import Parallel

    order = "generator" if ordered else "generator_unordered"
    return Parallel(
        jobs, batch_size=1, return_as=order, initializer=end_with, initargs=(os.getpid(),)
    )


def end_with(pid: int) -> None:
    """End this process as soon as that one has ended."""

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            parent = psutil.Process(pid)
            while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
                time.sleep(_PATIENCE_SECONDS)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
