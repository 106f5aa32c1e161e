import numpy as np
import pytest

from theory import seeded
from theory.cutmix.accuracy import Model
from theory.cutmix.data import draw
from theory.cutmix.network import Network
from theory.cutmix.paper import TIERS
from theory.cutmix.training import train


@pytest.mark.parametrize("changes", [{}, {"neurons": 3, "pooling": "mean"}])
def test_accuracy_is_that_on_test_points_that_are_really_drawn(small, changes):
    setting = small.but(n=60, rho_C=0.5, rho_R=[0.2, 0.1], rho_E=0.2, **changes)
    outcome = train(setting, "cutout", "dense", 60, seed=0)
    fresh = draw(setting.but(n=20_000), seeded(1), explicit=True)
    right = fresh.layout.y * Network.of(setting)(outcome.W, fresh.X) > 0
    tiers = np.array(setting.tiers)[fresh.layout.k]
    expected = {tier: right[tiers == tier].mean() for tier in TIERS} | {"overall": right.mean()}
    assert 0.55 < expected["overall"] < 0.95
    assert outcome.test_accuracy == pytest.approx(expected, abs=0.03)


def test_a_tier_without_features_has_no_accuracy(c1):
    setting = c1.but(rho_C=1, rho_R=[], rho_E=[])
    model = Model.of(setting, np.array([[5.0, 0.0], [0.0, 5.0], [0.0, 0.0]]))
    assert model.test_accuracy(seeded(0)) == {
        "common": 1,
        "rare": None,
        "extreme": None,
        "overall": 1,
    }
    assert model.feature_outputs()["common"] == pytest.approx(5 - 0.45)
