"""Train the model that feature-learning papers share, at a cost that is free of the dimension.

A sample is a few patches of signal and Gaussian noise. The network has two layers, of which the
second is fixed, and is trained by full-batch gradient descent. The names in `__all__` are public.
The modules beside them are private: they hold what the papers' simulations share.
"""

from theory.simulate.functions import Function, leaky_relu, relu
from theory.simulate.patches import Patches, signal_and_noise
from theory.simulate.training import Training, train

__all__ = ["Function", "Patches", "Training", "leaky_relu", "relu", "signal_and_noise", "train"]
