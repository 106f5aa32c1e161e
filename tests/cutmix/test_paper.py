import pytest

from theory import Family, InputError, load_parameters
from theory.cutmix.paper import PAPER


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"rho_C": 0.7}, "sum to 0.9"),
        ({"sigma_b": 0.25}, "must be below sigma_d"),
        ({"d": 6}, "hold the 6 features"),
        ({"d": 100.5}, "whole number"),
        ({"C": 2}, "below P/2"),
        ({"P": 2}, "P = 2"),
        ({"n": -3}, "n = -3"),
        ({"beta": 1.5}, "beta"),
        ({"sigma": 1}, "unknown key"),
    ],
)
def test_a_bad_setting_is_refused_with_its_cause(c1, changes, message):
    with pytest.raises(InputError, match=message):
        c1.but(**changes)


def test_a_tier_may_have_several_features_or_none(c1):
    setting = c1.but(rho_C=[0.5, 0.3], rho_R=0.2, rho_E=[])
    assert (setting.K, setting.tiers) == (3, ("common", "common", "rare"))


def test_a_family_sets_what_it_names_and_leaves_the_rest(c1):
    setting = c1.on(Family({"n": "d^0.5", "rho_R": "d^-0.1", "rho_C": "1"}), 1e20)
    assert (setting.d, setting.n, setting.beta) == (1e20, 10**10, c1.beta)
    assert setting.rho == pytest.approx((0.94, 0.01, 0.05))


def test_a_frequency_of_zero_leaves_the_tier_empty(c1):
    assert c1.but(rho_C=1, rho_R=0, rho_E=0.0).K == 1


def test_a_family_whose_constants_clash_is_bad_input(tmp_path):
    (tmp_path / "s.toml").write_text("[cutmix.family]\nP = 4")
    with pytest.raises(InputError, match=r"cutmix.family.*C = 2 must be below P/2"):
        load_parameters(PAPER, str(tmp_path / "s.toml"))
