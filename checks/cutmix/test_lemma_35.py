"""Lemma 35: the gradient of a feature's samples is bounded by their loss."""

from hypothesis import given

from theory import claim
from theory.strategies import magnitudes, seeds

from ._gradients import CONTROL, USES, gradient_is_bounded_by_loss
from ._strategies import small_settings


@claim(
    "cutmix.lemma-35",
    statement=r"""$\|\nabla\sum_{i \in V_{s,k}}\ell(y_i f(X_i))\|^2 \le 8P^2\sigma_d^2 d\,|V_{s,k}|
    \sum_{i \in V_{s,k}}\ell(y_i f(X_i))$ for every $W$.""",
    where="Lemma 35",
    uses=USES,
    control=CONTROL,
    examples=60,
)
@given(setting=small_settings(), scale=magnitudes(1e-3, 30), key=seeds())
def test_lemma_35(evidence, setting, scale, key):
    gradient_is_bounded_by_loss(evidence, "erm", setting, scale, key)
