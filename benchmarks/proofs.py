"""True statements and a false neighbour of each: how many does `prove` settle, and how soon?

python benchmarks/proofs.py [FILE.toml]

The default file was written by a model that had seen the notation and not the prover.
"""

import sys
import time
import tomllib
from collections import Counter
from pathlib import Path

from theory import InputError
from theory.proofs.prover import settle

SECONDS = 5


def settled(row: dict, truth: str) -> tuple[str, str, float]:
    started = time.perf_counter()
    try:
        found = settle(row[truth], row.get("given", []), for_large=row.get("for_large"))
        outcome, detail = found.outcome, found.detail
    except InputError as error:
        outcome, detail = "refused", str(error).partition("\n")[0]
    return outcome, detail, time.perf_counter() - started


def main() -> None:
    path = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).with_suffix(".toml")
    counts: dict[str, Counter] = {}
    for row in tomllib.loads(path.read_text(encoding="utf-8"))["statement"]:
        counts.setdefault(row["kind"], Counter())["all"] += 1
        for truth, right in (("true", "proved"), ("false", "refuted")):
            outcome, detail, seconds = settled(row, truth)
            is_wrong = outcome in ("proved", "refuted") and outcome != right
            counts[row["kind"]].update(
                {right: outcome == right and seconds < SECONDS, "wrong": is_wrong}
            )
            if outcome != right or seconds > SECONDS:
                print(
                    f"{row['name']}, {truth}: {outcome} in {seconds:.1f} s. {detail[:100]}",
                    flush=True,
                )
    columns = ("all", "proved", "refuted", "wrong")
    print(f"\n| Kind | {' | '.join(columns)} |\n{'|---' * 5}|")
    for kind, count in (counts | {"all": sum(counts.values(), Counter())}).items():
        print(f"| {kind} | {' | '.join(str(count[each]) for each in columns)} |")


if __name__ == "__main__":
    main()
