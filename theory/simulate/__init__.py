"""Train the model that feature-learning papers share, at a cost that is free of the dimension.

A sample is a few patches of signal and Gaussian noise. The network has two layers, of which the
second is fixed, and is trained by full-batch gradient descent. `train` does it all. The other names
are its parts, for a paper with a loss or a flow of its own. Those in `__all__` are public.
"""

from theory.simulate.backends import NUMPY, Array, Backend, backend_named
from theory.simulate.compiling import compiler
from theory.simulate.flows import Field, integrate
from theory.simulate.functions import Function, leaky_relu, relu
from theory.simulate.gaussians import bartlett, dimension_for, fill
from theory.simulate.gram import Atoms, Descent, Objective
from theory.simulate.kernels import add_products, compiled, in_panels, logistic_tail
from theory.simulate.memory import available_bytes, fits
from theory.simulate.orthogonal import Apart, Orthogonal
from theory.simulate.patches import Patches, signal_and_noise
from theory.simulate.steps import spaced_steps, strides
from theory.simulate.training import Training, train

__all__ = [
    "NUMPY",
    "Apart",
    "Array",
    "Atoms",
    "Backend",
    "Descent",
    "Field",
    "Function",
    "Objective",
    "Orthogonal",
    "Patches",
    "Training",
    "add_products",
    "available_bytes",
    "backend_named",
    "bartlett",
    "compiled",
    "compiler",
    "dimension_for",
    "fill",
    "fits",
    "in_panels",
    "integrate",
    "leaky_relu",
    "logistic_tail",
    "relu",
    "signal_and_noise",
    "spaced_steps",
    "strides",
    "train",
]
