import json
import math

import pytest


def solve(lemmacheck, P, positive, negative, *options):
    counts = ["--positive", positive, "--negative", negative]
    return lemmacheck("minimizer", "--patches", P, *counts, *options)


def test_three_balanced_patches_solve_the_equation_written_out(lemmacheck):
    found = json.loads(solve(lemmacheck, 3, 150, 150, "--json").out)
    z = found["z_positive"]
    pulls = [1 / (1 + math.exp(margin)) for margin in (3 * z, -z, z)]
    assert (3 * pulls[0] + pulls[1] + 2 * pulls[2]) / 6 + pulls[0] == pytest.approx(2 / 9)
    assert found["z_negative"] == pytest.approx(z)


def test_swapping_the_classes_swaps_the_roots(lemmacheck):
    one, other = (json.loads(solve(lemmacheck, 5, *n, "--json").out) for n in ((9, 1), (1, 9)))
    assert one["z_positive"] == pytest.approx(other["z_negative"])
    assert one["z_positive"] > one["z_negative"]
    assert "only where" in solve(lemmacheck, 5, 9, 1).out


@pytest.mark.parametrize("arguments", [(2, 5, 5), (3, 0, 5), (3, 5, -1), (10**9, 5, 5)])
def test_bad_input_is_refused(lemmacheck, arguments):
    finished = solve(lemmacheck, *arguments)
    assert (finished.status, finished.out) == (2, "")
