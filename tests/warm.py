"""Serve `python -m …` from a process that has done the imports, a fork for each request.

A request is a line of JSON, and its answer is the exit status.
"""

import atexit
import gc
import json
import os
import runpy
import signal
import sys
import time
from importlib import import_module
from importlib.metadata import entry_points

from theory.notation.grammar import shape_of
from theory.report import page
from theory.report.fonts import font_face
from theory.store import sources

MODULES = (
    *(f"theory.plugin.{each}" for each in ("sessions", "roles", "checker")),
    *("theory.cli.verify", "theory.report.drawing", "theory.report.macros"),
    *("theory.orders.solver", "theory.strategies", "chardet", "cmaes", "joblib"),
)
SECONDS, STATUS = 300, []


def warm_up():
    for name in MODULES:
        import_module(name)
    for plugin in entry_points(group="pytest11"):
        plugin.load()
    for name in (environment := page._environment()).list_templates(["html"]):
        environment.get_template(name)
    shape_of("d")
    font_face("")
    gc.freeze()


def become(module, arguments, folder, variables, streams):
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(variables)
    for number, path in enumerate([os.devnull, *streams]):
        os.dup2(os.open(path, os.O_RDWR | os.O_CREAT | os.O_TRUNC), number)
    sys.path[0], sys.argv, sources.STARTED = folder, [module, *arguments], time.time()
    sys.dont_write_bytecode = "PYTHONDONTWRITEBYTECODE" in variables
    sys.modules.pop("__mp_main__", None)  # Or this file would count as the user's code.
    # A process that starts in the background inherits a Ctrl-C that is ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.alarm(SECONDS)
    try:
        runpy.run_module(module, run_name="__main__", alter_sys=True)
    except SystemExit as stop:
        STATUS.append(stop.code or 0)


def leave_at_once():
    """After every other handler. To free the modules would copy each page that the fork shares."""
    for status in STATUS:
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status)


if __name__ == "__main__":
    atexit.register(leave_at_once)
    warm_up()
    for line in sys.stdin:
        if not (child := os.fork()):
            become(**json.loads(line))
            break
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
