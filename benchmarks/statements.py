"""Judge textbook statements of known truth, and count the verdicts.

    python benchmarks/statements.py benchmarks/statements/second [--seeds N]

An id says whether its claim is true. Each batch was written and labelled by a model that had seen
the API and none of the rules.
"""

import argparse
import json
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

VERDICTS = ("holds", "inconclusive", "suspect", "refuted", "error")


def judged(folder: Path, seed: int) -> list[dict]:
    with TemporaryDirectory() as out:
        command = ["-m", "theory", "verify", str(folder), f"--seed={seed}", f"--out={out}"]
        subprocess.run([sys.executable, *command], stdout=subprocess.DEVNULL, check=False)
        return json.loads(Path(out, "results.json").read_text(encoding="utf-8"))["claims"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seeds", type=int, default=1)
    given = parser.parse_args()

    counts, missed = {"true": Counter(), "false": Counter()}, {}
    for claim in (each for seed in range(given.seeds) for each in judged(given.folder, seed)):
        truth = "true" if "true" in re.split("[._]", claim["id"])[1:3] else "false"
        counts[truth][verdict := "suspect" if claim["suspect"] else claim["verdict"]] += 1
        if verdict != {"true": "holds", "false": "refuted"}[truth]:
            seen = claim["counterexample"] or {"setting": claim["reason"]}
            missed[claim["id"], verdict] = seen["setting"]
    for (id, verdict), why in sorted(missed.items()):
        print(f"{id}: {verdict}. {why}")
    print(f"\n| Truth | {' | '.join(VERDICTS)} |\n{'|---' * 6}|")
    for truth, count in counts.items():
        print(f"| {truth} | {' | '.join(str(count[each]) for each in VERDICTS)} |")


if __name__ == "__main__":
    main()
