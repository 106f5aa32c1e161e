"""Note what the user's code reads from outside itself, so that a kept verdict can be trusted.

Python tells an audit hook of each file that is opened. What has been read once may be remembered,
so the notes are those of the whole process.
"""

import os
import site
import sys
import sysconfig
import threading
import time
from functools import cache
from pathlib import Path
from types import FrameType
from typing import Any

Stamp = tuple[int, ...] | None
"""Changes whenever a file does. None if there is none."""

_READS = frozenset({"open", "os.listdir", "os.scandir", "ctypes.dlopen"})
_ESCAPES = frozenset(
    {
        "subprocess.Popen",
        "_posixsubprocess.fork_exec",
        "os.system",
        "os.posix_spawn",
        "os.spawn",
        "os.fork",
        "socket.connect",
        "sqlite3.connect",
        "builtins.input",
    }
)
_IMPORTERS = ("<frozen importlib", "<frozen zipimport", os.path.join("importlib", "metadata"))  # noqa: PTH118
_DEVICES = ("/proc/", "/sys/", "/dev/")

read: dict[str, Stamp] = {}
"""Each path as it was when first read."""
escapes: set[str] = set()
"""The ways in which the code has reached where no hook can follow."""
is_on = False
STARTED = time.time()
"""None of the user's code was loaded before this."""


def start() -> None:
    """To be called before any of the user's code is loaded. A hook cannot be taken off again."""
    global is_on
    if not is_on:
        is_on = True
        _libraries()
        sys.addaudithook(_hear)


def stamp(path: str) -> Stamp:
    try:
        status = os.stat(path)  # noqa: PTH116
    except (OSError, ValueError):
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def is_the_users(file: str) -> bool:
    """Whether it belongs neither to Python, nor to an installed library, nor to Lemmacheck."""
    if "lemmacheck_checks" in file:
        return True
    return not file.startswith(_libraries()) and "site-packages" not in file


@cache
def _libraries() -> tuple[str, ...]:
    ours = Path(__file__).parent
    folders = [
        *map(sysconfig.get_path, ("stdlib", "platstdlib", "scripts")),
        *site.getsitepackages(),
    ]
    return ("<", *(f"{each}{os.sep}" for each in (*folders, ours, ours.with_name("theory"))))


def _hear(event: str, arguments: tuple[Any, ...]) -> None:
    if event in _ESCAPES and _is_for_the_user(sys._getframe().f_back):
        escapes.add(event)
    elif event in _READS and not isinstance(name := arguments[0] or ".", int):
        is_written = event == "open" and arguments[2] & os.O_WRONLY
        if not is_written and _is_for_the_user(sys._getframe().f_back):
            path = os.path.abspath(os.fsdecode(name))  # noqa: PTH100
            if is_the_users(path) and not path.startswith(_DEVICES):
                read.setdefault(path, stamp(path))


def _is_for_the_user(frame: FrameType | None) -> bool:
    while frame:
        if any(each in frame.f_code.co_filename for each in _IMPORTERS):
            return False
        if is_the_users(frame.f_code.co_filename):
            return True
        frame = frame.f_back
    # A thread may have been given a library's function to run.
    return threading.current_thread() is not threading.main_thread()
