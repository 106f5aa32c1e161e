"""This paper's descent on inner products alone, which Lemma 10 allows."""

from theory.cutmix.data import Dataset
from theory.cutmix.network import Network
from theory.cutmix.objectives import objective
from theory.cutmix.paper import Method
from theory.simulate import NUMPY, Atoms, Backend, Descent


class Gram(Descent):
    def __init__(self, data: Dataset, method: Method, backend: Backend = NUMPY) -> None:
        setting, network = data.setting, Network.of(data.setting)
        loss = objective(setting, method, data.layout.y, backend.xp, backend.device)
        atoms = Atoms(data.atoms, data.layout.atom_at, shared=2 * setting.K)
        super().__init__(atoms, data.W0, network.signs, network.phi, loss, setting.eta, backend)
        self.data = data
