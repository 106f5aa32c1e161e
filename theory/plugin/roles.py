"""Give this process its parts in a run: a worker checks, a controller reports, or one does both."""

import os
import shutil
from pathlib import Path

import pytest

from _lemmacheck import collect_seldom
from theory._workers import serve
from theory.plugin.options import read_options
from theory.plugin.reporter import Reporter

_FOR_WORKERS = {
    # Each would take every core.
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
    # The C library would hand each large array back to the system, and fault the next one in.
    "MALLOC_MMAP_THRESHOLD_": str(2**25),
    "MALLOC_TRIM_THRESHOLD_": str(2**28),
}


def take_roles(config: pytest.Config, scratch: Path) -> None:
    handed = getattr(config, "workerinput", None)
    options = read_options(config, scratch, handed)
    scratch.mkdir(mode=0o700, exist_ok=True)
    has_workers = getattr(config.option, "numprocesses", None) and not config.option.collectonly
    if handed or not has_workers:
        from theory.plugin.checker import Checker  # Workers would wait while a controller loads it.

        config.pluginmanager.register(Checker(options))
    if handed:
        serve(handed["lemmacheck_parent"])
        return
    config.add_cleanup(lambda: shutil.rmtree(scratch, ignore_errors=True))
    config.pluginmanager.register(Reporter(options), "lemmacheck-reporter")
    if has_workers:
        collect_seldom()
        for name, value in _FOR_WORKERS.items():
            os.environ.setdefault(name, value)
