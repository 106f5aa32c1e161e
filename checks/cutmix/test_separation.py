"""The three theorems' patterns of test accuracy, in a setting that plain descent can reach."""

from hypothesis import given
from hypothesis import strategies as st

from theory import claim, load_parameters
from theory.cutmix.paper import PAPER, TIERS
from theory.cutmix.training import summarize

PATTERNS = {"erm": (1, 1 / 2, 1 / 2), "cutout": (1, 1, 1 / 2), "cutmix": (1, 1, 1)}
STEPS = {"erm": 600, "cutout": 600, "cutmix": 2000}
# Five standard errors of an accuracy near one half, at the number of test points that are drawn.
SAMPLING_ERROR = 0.02


@claim(
    "cutmix.separation",
    statement=r"""In the scenario `separation` ($d = 10^{12}$, $n = 100$), the test accuracies on
    common, rare and extremely rare data are 1, ½, ½ for ERM, 1, 1, ½ for Cutout, and 1, 1, 1 for
    CutMix.""",
    where="Theorems 3 to 5, at one finite setting",
    control="the noise is as strong in the background as in the dominant patch",
    examples=5,
)
@given(replicate=st.integers(0, 99))
def test_separation(evidence, replicate):
    setting = load_parameters(PAPER, "separation")
    setting = evidence.choose(setting, control=setting.but(sigma_b=0.99 * setting.sigma_d))
    for method, steps in STEPS.items():
        outcome = evidence.shared(summarize, setting, method, steps, (evidence.seed, replicate))
        accuracy = [outcome.test_accuracy[tier] for tier in TIERS]
        evidence.measure(method, outcome.test_accuracy)
        evidence.close(accuracy, PATTERNS[method], f"{method}'s accuracy", within=SAMPLING_ERROR)
