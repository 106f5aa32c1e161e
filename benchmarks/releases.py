"""Time one trivial claim and the cold main job, in turns with an earlier commit.

python benchmarks/releases.py 776c393 [--main]

That commit's own dependencies have to be installed too.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parents[1]
TRIVIAL = """from theory import claim

@claim("p.lemma-1", statement="$1 < 2$.")
def test_it(evidence):
    evidence.at_most(1, 2)
"""


def seconds(tree: Path, *arguments: str) -> float:
    """Of `verify` from that tree, in an empty folder with an empty store and no compiled kernel."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "p").mkdir()
        Path(folder, "p/test_it.py").write_text(TRIVIAL)
        variables = os.environ | {"PYTHONPATH": str(tree), "LEMMACHECK_STORE": f"{folder}/store"}
        variables["NUMBA_CACHE_DIR"] = f"{folder}/kernels"
        command = [sys.executable, "-m", "theory", "verify", *arguments]
        started = time.perf_counter()
        subprocess.run(command, cwd=folder, env=variables, check=True, capture_output=True)
        return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commit")
    parser.add_argument("--main", action="store_true", help="Also the main job, which is slow.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as earlier:
        archive = subprocess.check_output(["git", "archive", options.commit], cwd=HERE)
        subprocess.run(["tar", "x", "-C", earlier], input=archive, check=True)
        subprocess.run([sys.executable, "-m", "compileall", "-q", earlier], check=True)
        jobs = [("One trivial claim", ["p"], 7), ("The main job", [], 3)]
        for name, arguments, rounds in jobs[: 1 + options.main]:
            times = [[seconds(e, *arguments) for e in (Path(earlier), HERE)] for _ in range(rounds)]
            then, now = map(statistics.median, zip(*times, strict=True))
            print(f"{name}: {now:.3g} s, against {then:.3g} s. The ratio is {now / then:.2f}.")
            print("In each round:", *(f"{new / old:.2f}" for old, new in times))


if __name__ == "__main__":
    main()
