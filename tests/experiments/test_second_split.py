from dataclasses import replace

import numpy as np
import pytest

pytest.importorskip("torch")

from theory.experiments.measures import correlation, correlation_of_the_first
from theory.experiments.scores import Onsets, cumulative, quadrants
from theory.experiments.second_split import compared, second_split
from theory.experiments.training.recipe import Model, Recipe, Schedule

RECIPE = Recipe(model=Model.MLP, width=4, schedule=Schedule.TRIANGULAR, batch_size=5, epochs=10)


def test_an_onset_is_the_start_of_the_last_streak():
    history = np.array([[1, 1, 1, 1], [0, 1, 0, 1], [0, 0, 1, 1], [1, 1, 1, 0]], dtype=bool).T
    onsets = Onsets.of(history, epochs=9)
    assert onsets.epoch.tolist() == [[0, 3, 2, 10]]
    assert onsets.happened.tolist() == [[True, True, True, False]]
    assert cumulative([onsets], 4).tolist() == [0.25, 0.25, 0.5, 0.75, 0.75]


def test_never_is_left_out_of_the_mean_and_ranks_last():
    epoch = np.array([[2, 4, 10], [4, 10, 10]])
    onsets = Onsets(epoch, epoch < 10)
    np.testing.assert_array_equal(onsets.mean, [3, 4, np.nan])
    assert onsets.share.tolist() == [1, 0.5, 0]
    assert onsets.restricted_mean.tolist() == [3, 7, 10]


def one_run(*epochs, never=99):
    epoch = np.array([epochs])
    return Onsets(epoch, epoch < never)


def test_each_example_falls_in_its_quadrant():
    found = quadrants(fslt=one_run(1, 8, 2, 9), ssft=one_run(99, 99, 5, 1))
    assert {name: np.flatnonzero(flags).tolist() for name, flags in found.items()} == {
        "learned early, kept": [0],
        "learned late, kept": [1],
        "learned early, forgotten": [2],
        "learned late, forgotten": [3],
    }


def test_the_first_to_be_forgotten_have_a_correlation_of_their_own():
    one, other = one_run(*range(30, 0, -1)), one_run(*range(30, 3, -1), 1, 2, 3)
    assert correlation(one, other) > 0.99
    assert correlation_of_the_first(one, other) == pytest.approx(-1)


def test_sharing_a_first_stage_changes_no_score(images):
    slow = replace(RECIPE, rate=1e-3)
    variants = {"usual": (RECIPE, RECIPE), "slow second": (RECIPE, slow), "slow": (slow, slow)}
    for name, shared in compared(images, variants, seed=3).items():
        alone = second_split(images, variants[name], seed=3)
        np.testing.assert_array_equal(shared.confidence, alone.confidence)
        np.testing.assert_array_equal(shared.fslt.epoch, alone.fslt.epoch)
