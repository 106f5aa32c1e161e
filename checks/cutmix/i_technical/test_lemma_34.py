"""Lemma 34: the activation is nearly homogeneous.

`DEFINITION_2` defines φ and φ′, for 0 ≤ β ≤ 1 and r > 0.
"""

from hypothesis import given
from hypothesis import strategies as st

from theory import claim
from theory.cutmix.network import Activation
from theory.strategies import magnitudes, reals

from .._common import DEFINITION_2


@claim(
    "cutmix.lemma-34",
    statement=r"$|\phi(z) - (z+\delta)\phi'(z)| \le r + |\delta|$ for all real $z$ and $\delta$.",
    basis="exact",
    where="Lemma 34",
    control="the bound lacks its term $r$",
)
def test_lemma_34(evidence):
    r = evidence.choose("r", control="0")
    evidence.prove(f"|phi(z) - (z + delta) phi'(z)| <= {r} + |delta|", given=DEFINITION_2)


@claim(
    "cutmix.lemma-34.code",
    statement=r"The $\phi$ with which we train meets the same bound.",
    where="Lemma 34",
    control="the bound lacks its term $r$",
    examples=1000,
)
@given(
    z=reals(),
    delta=reals(),
    phi=st.builds(Activation, beta=magnitudes(1e-6, 1), r=magnitudes(1e-6, 1e6)),
)
def test_code(evidence, z, delta, phi):
    allowed = evidence.choose(phi.r, control=0) + abs(delta)
    evidence.at_most(abs(phi(z) - (z + delta) * phi.slope(z)), allowed)
