from collections import Counter

import numpy as np
import pytest

from theory import seeded
from theory.forgetting.data import draw
from theory.forgetting.dynamics import descend_weights
from theory.forgetting.scores import mixture, onset, reached, score


def test_an_onset_is_the_start_of_the_last_streak_and_never_is_a_flag():
    histories = np.array([[[1, 1, 1, 1], [0, 1, 0, 1], [0, 1, 1, 1], [1, 1, 1, 0]]], bool)
    onsets = onset(histories.mT)
    assert onsets.tolist() == [[0, 3, 1, None]]
    assert reached(onsets, np.array([0, 2, 3, 100])).tolist() == [1 / 4, 2 / 4, 3 / 4, 3 / 4]


@pytest.mark.parametrize(("are_rare", "relatives"), [(False, 24), (True, 1)])
def test_a_mislabeled_example_contradicts_its_group(are_rare, relatives):
    first, second = mixture(100, mislabeled_are_rare=are_rare)
    assert len(first) == len(second) == 100
    for each in first:
        same_group = Counter(other.y for other in second if other.group == each.group)
        if each.kind == "mislabeled":
            assert list(same_group) == [-each.y]
            assert abs(same_group[-each.y] - relatives) <= 1
        else:
            assert list(same_group) == [each.y]


def test_scores_are_those_of_literal_descent(setting):
    setting = setting.but(n=20, d=48, mu=1.5, eta=1e-2, epochs=300)
    first, second = mixture(20, mislabeled_are_rare=False)
    A, B = draw(setting, seeded(), 1, first, second)
    path = descend_weights(A, setting.eta, 300)
    last = next(t for t in range(301) if A.margins(path[:, t]).min() > 1)
    learning = A.margins(path[:, : last + 1])[0] > 0
    forgetting = A.margins(descend_weights(B, setting.eta, 300, path[:, last]))[0] <= 0

    scores = score(setting, seeded(), 1)
    for found, history in ((scores.fslt, learning), (scores.ssft, forgetting)):
        expected = [
            next((t for t in range(len(history)) if history[t:, i].all()), None) for i in range(20)
        ]
        assert [epoch for epochs in found.values() for epoch in epochs[0].tolist()] == expected
        assert len(set(expected)) > 2
