import numpy as np
import pytest

pytest.importorskip("sklearn")

from scipy.optimize import check_grad, minimize

from theory.experiments.audit import panel
from theory.experiments.audit.diagnosis import Opinion, diagnose
from theory.experiments.scores import Onsets, Scores


def blobs(wrong_share, rows=300):
    rng = np.random.default_rng(0)
    truth, wrong = np.arange(rows) % 3, rng.permutation(rows) < wrong_share * rows
    x = rng.normal(6 * np.eye(3)[truth])
    return x, (truth + wrong * rng.integers(1, 3, rows)) % 3, truth


@pytest.mark.parametrize("share", [0, 0.1, 0.25])
def test_the_panel_sees_through_wrong_labels_and_estimates_their_share(share):
    x, y, truth = blobs(share)
    opinion = panel.opinion(x, y, seed=0)
    assert opinion.wrong_share == pytest.approx(share, abs=0.02)
    assert np.mean((opinion.odds_against(y) > 1) == (y != truth)) > 0.98


def test_no_member_of_the_panel_has_seen_the_label_that_it_judges():
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(300, 20)), rng.integers(2, size=300)
    assert np.mean(panel.opinion(x, y, seed=0).probabilities.argmax(axis=1) == y) < 0.6


def test_the_weights_follow_the_gradient_of_their_loss(monkeypatch):
    errors = []

    def checked(loss, start, **options):
        point = start + np.linspace(0, 0.1, len(start))
        errors.append(check_grad(lambda fit: loss(fit)[0], lambda fit: loss(fit)[1], point))
        return minimize(loss, start, **options)

    monkeypatch.setattr(panel, "minimize", checked)
    panel.opinion(*blobs(0.1, rows=60)[:2], seed=0)
    assert errors == [pytest.approx(0, abs=1e-3)]


def test_a_few_rows_far_from_the_rest_are_isolated():
    x, y, _ = blobs(0)
    x[:3] = x[:3] / 100 + 20
    isolated = panel.opinion(x, y, seed=0).isolated
    assert isolated[:3].all()
    assert isolated.mean() < 0.1


@pytest.mark.parametrize(
    ("chance", "fslt", "is_forgotten", "is_isolated", "kind"),
    [
        (0.99, 1, False, False, "typical"),
        (0.99, 1, False, True, "typical"),
        (0.01, 9, True, False, "mislabeled"),
        (0.01, 1, False, False, "mislabeled"),
        (0.15, 9, True, False, "mislabeled"),
        (0.15, 9, False, False, "complex"),
        (0.6, 1, True, False, "complex"),
        (0.15, 9, True, True, "rare"),
    ],
)
def test_the_kind_of_a_row(chance, fslt, is_forgotten, is_isolated, kind):
    """The first of a hundred rows. The others are easy."""
    first, y = np.arange(100) == 0, np.arange(100) % 2
    right = np.where(first, chance, 0.99)
    probabilities = np.where(np.eye(2)[y], right[:, None], 1 - right[:, None])
    scores = Scores(
        Onsets(np.where(first, fslt, 1)[None], np.ones((1, 100), dtype=bool)),
        Onsets(np.ones((1, 100), dtype=int), (first & is_forgotten)[None]),
        right[None],
        np.log(right)[None],
        y[None],
    )
    opinion = Opinion(probabilities, 0.1, first & is_isolated)
    diagnosis = diagnose(y, scores, opinion)
    assert diagnosis.kinds.tolist() == [kind] + ["typical"] * 99
    # Bayes' rule, with a tenth of the labels wrong.
    wrong = 0.1 * (1 - chance)
    assert diagnosis.suspicion[0] == pytest.approx(wrong / (wrong + 0.9 * chance))
