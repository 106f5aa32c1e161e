"""Run the gram engine, and write down what the lemmas speak of."""

import numpy as np

from theory.cutmix.data import Dataset
from theory.cutmix.engines.fused import Fused
from theory.cutmix.network import Array
from theory.cutmix.paper import Method
from theory.cutmix.trace import Groups, Trace
from theory.simulate.gram import spaced_steps


def record(data: Dataset, method: Method, steps: int) -> Trace:
    """Descend on a network of one neuron per class."""
    setting, layout, engine = data.setting, data.layout, Fused(data, method)
    features, slots = 2 * setting.K, (setting.P - 1, setting.n)
    times, history = spaced_steps(steps), []
    for gap in np.diff(times, prepend=0):
        for _ in range(gap):
            engine.step()
        history.append(engine.coefficients())
    coefficients = np.array(history)
    engine.step()
    last_step = (engine.coefficients() - coefficients[-1]) @ data.atoms
    W = data.W0.T + coefficients @ data.atoms
    products = data.xi @ data.xi.T
    norms = np.diag(products)
    classes = layout.classes[:features]

    def of_noise(by_neuron: Array) -> Array:
        return _by_role(by_neuron.reshape(-1, 2, *slots), layout.y)

    roles = np.array([[1], [-1]])
    return Trace(
        setting,
        method,
        setting.eta * np.array(times),
        np.tile(np.arange(setting.K), 2),
        Groups(
            feature=layout.feature,
            u=1 * (layout.u != layout.y),
            count=np.ones(setting.n),
            copies=(1,) * (setting.P - 1),
            norms=norms.reshape(slots),
            overlap=products / norms,
        ),
        gamma=_by_role(coefficients[..., :features], classes) * roles,
        rho=of_noise(coefficients[..., features:] * norms) * roles[..., None],
        on_features=_by_role(W[..., :features], classes),
        on_noise=of_noise(W[..., features:] @ data.xi.T),
        on_patches=of_noise(W @ data.atoms[features:].T),
        covariance=W[..., features:] @ W[..., features:].mT,
        gradient_norm=float(np.linalg.norm(last_step)) / setting.eta,
    )


def _by_role(by_neuron: Array, classes: Array) -> Array:
    return np.where(classes > 0, by_neuron, by_neuron[:, ::-1])
