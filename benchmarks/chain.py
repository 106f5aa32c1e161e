"""Time `verify` on a chain of claims that each use the last, beside as many that use none.

python benchmarks/chain.py
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

CLAIMS = 2000
SOURCE = """
from theory import claim

for i in range({claims}):
    uses = [f"chain.lemma-{{i - 1}}"] if i and {linked} else []

    @claim(f"chain.lemma-{{i}}", statement="True.", uses=uses)
    def test(evidence):
        evidence.require(True, "truth")
"""


def seconds(*, linked: bool) -> float:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "test_chain.py").write_text(SOURCE.format(claims=CLAIMS, linked=linked))
        command = [sys.executable, "-m", "theory", "verify", ".", "--workers=0"]
        started = time.perf_counter()
        subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
        return time.perf_counter() - started


if __name__ == "__main__":
    chained, unlinked = seconds(linked=True), seconds(linked=False)
    print(f"{CLAIMS} chained claims take {chained / unlinked:.2f} times as long as unlinked ones.")
