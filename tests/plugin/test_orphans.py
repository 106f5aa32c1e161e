"""Workers end with their parent, however it ends."""

import signal
import subprocess
import sys
import time

import psutil
import pytest

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX signals")

SWEEP = "sweep --scenario separation --vary eta=0.1,0.2 --steps 10000000 --jobs 2 --out s.csv"
SLEEPERS = """
    for name in "ab":
        @claim(f"demo.{name}", statement="")
        def test(evidence, name=name):
            open(name, "w").close()
            time.sleep(200)
"""


def until(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL], ids=["TERM", "KILL"])
@pytest.mark.parametrize(
    ("command", "sign_of_work"),
    [("verify demo --workers=2", "[ab]"), (SWEEP, "*.csv")],
    ids=["verify", "sweep"],
)
def test_no_worker_is_left(write_checks, tmp_path, command, sign_of_work, how):
    write_checks(SLEEPERS)
    arguments = [sys.executable, "-m", "theory", *command.split()]
    parent = psutil.Popen(arguments, cwd=tmp_path, stdout=subprocess.DEVNULL)
    workers = []
    try:
        until(lambda: any(tmp_path.glob(sign_of_work)) and len(parent.children()) >= 2)
        workers = parent.children(recursive=True)
        parent.send_signal(how)
        assert parent.wait() != 0
        until(lambda: not any(map(is_alive, workers)))
    finally:
        for process in filter(is_alive, [parent, *workers]):
            process.kill()
