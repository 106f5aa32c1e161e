"""Figures 1 to 3: what each method learns in experiment C.1, and with wider networks.

The paper describes curves, so the thresholds here are our reading of its words. The samples are
stratified, since with 300 independent draws a class may lack a rare feature altogether.

The scenario `default` has C.1's parameters. A feature's output is y f on that patch alone.
"""

from hypothesis import given
from hypothesis import strategies as st

from theory import claim, load_parameters
from theory.cutmix.paper import METHODS, NAMES, PAPER, TIERS
from theory.cutmix.training import outputs_plot, summarize

UNLEARNED = {"erm": ("rare", "extreme"), "cutout": ("extreme",), "cutmix": ()}
# A method that learns a feature gives it this many times the output of one that does not.
FAR_ABOVE = 3
# CutMix's outputs are "almost even" within this share of each other.
NOTICEABLE = 0.05
# The paper gives "non-monotone" no size, so any fall counts that is well clear of rounding.
A_FALL = 1e-3

TRENDS = r"""On the rare feature, Cutout and CutMix end far above ERM. On the extremely rare one,
CutMix ends far above both. CutMix's output on the common feature rises and then falls."""
CONTROL = "ERM and Cutout trade places"
REPLICATES, DRAWS = st.integers(0, 7), 7


def typical_run(evidence, setting, method, steps, replicate):
    """A figure shows one run, and claims nothing of every draw.

    With one neuron, Cutout now and then gets far with a feature that it should not learn. So the
    median of several draws is taken. Ten neurons average that out, and CutMix has one end point.
    """
    draws = DRAWS if setting.neurons == 1 and UNLEARNED[method] else 1
    seeds = [(evidence.seed, replicate, draw) for draw in range(draws)]
    runs = [evidence.shared(summarize, setting, method, steps, seed) for seed in seeds]
    runs.sort(key=lambda run: sum(run.feature_outputs[tier] for tier in UNLEARNED[method]))
    return runs[draws // 2]


def shows_the_trends(evidence, replicate, steps, **changes):
    setting = load_parameters(PAPER, "default").but(stratified=True, **changes)
    runs = {each: typical_run(evidence, setting, each, steps, replicate) for each in METHODS}
    swapped = UNLEARNED | {"erm": UNLEARNED["cutout"], "cutout": UNLEARNED["erm"]}
    unlearned = evidence.choose(UNLEARNED, control=swapped)
    for tier in TIERS:
        curves = [run.curve(tier, NAMES[method]) for method, run in runs.items()]
        evidence.plot(outputs_plot(f"The {tier} feature", curves))
        final = {method: run.feature_outputs[tier] for method, run in runs.items()}
        learners = [final[each] for each in METHODS if tier not in unlearned[each]]
        if others := [final[each] for each in METHODS if tier in unlearned[each]]:
            evidence.at_least(min(learners), FAR_ABOVE * max(others), f"a learned {tier} output")
    for method, run in runs.items():
        evidence.measure(f"{NAMES[method]}: outputs", run.feature_outputs)
        evidence.measure(f"{NAMES[method]}: test accuracy", run.test_accuracy)
    common = runs["cutmix"].curve("common", "").y
    evidence.measure("CutMix's peak over its end", max(common) / common[-1])
    evidence.at_least(max(common), (1 + A_FALL) * common[-1], "CutMix's peak")
    return runs


def all_learn_the_common_feature(evidence, runs):
    """To an output of 1, as in Lemmas 15 and 24."""
    outputs = [run.feature_outputs["common"] for run in runs.values()]
    evidence.at_least(outputs, 1, "the common output")


@claim(
    "cutmix.figure-1",
    statement=f"""After 10,000 steps of a typical run of C.1, all methods learn the common feature.
    {TRENDS} Its three outputs end almost even.""",
    where="Figure 1",
    control=CONTROL,
    examples=1,
)
@given(replicate=REPLICATES)
def test_figure_1(evidence, replicate):
    runs = shows_the_trends(evidence, replicate, 10_000)
    all_learn_the_common_feature(evidence, runs)
    outputs = runs["cutmix"].feature_outputs.values()
    evidence.at_most(max(outputs), (1 + NOTICEABLE) * min(outputs), "CutMix's largest output")
    cutout, cutmix = (runs[each].test_accuracy["overall"] for each in ("cutout", "cutmix"))
    evidence.note(
        f"""The figure shows outputs, not accuracies. Here Cutout's test accuracy is {cutout:.2f}
        and CutMix's is {cutmix:.2f}: this setting is far outside Assumption 8."""
    )


@claim(
    "cutmix.figure-2",
    statement=f"""With ten neurons for each class and 4,000 steps, all methods learn the common
    feature. {TRENDS}""",
    where="Figure 2",
    control=CONTROL,
    examples=1,
)
@given(replicate=REPLICATES)
def test_figure_2(evidence, replicate):
    evidence.note("The printed frequencies 0.72, 0.15 and 0.03 sum to 0.9. We divide them by that.")
    rho = {"rho_C": 0.72 / 0.9, "rho_R": 0.15 / 0.9, "rho_E": 0.03 / 0.9}
    runs = shows_the_trends(evidence, replicate, 4000, neurons=10, sigma_b=0.12, **rho)
    all_learn_the_common_feature(evidence, runs)


@claim(
    "cutmix.figure-3",
    statement=rf"With ten neurons for each class and $\beta = 0$, after 4,000 steps: {TRENDS}",
    where="Figure 3",
    control=CONTROL,
    examples=1,
)
@given(replicate=REPLICATES)
def test_figure_3(evidence, replicate):
    rho = {"rho_C": 0.75, "rho_R": 0.2, "rho_E": 0.05}
    runs = shows_the_trends(evidence, replicate, 4000, neurons=10, beta=0, sigma_b=0.12, **rho)
    evidence.note(
        rf"""Whether ERM learns the common feature here is not judged. It depends on $\sigma_0$ and
        on whether neurons are summed or averaged, and the paper gives neither. With
        $\sigma_0 = 0.01$ and a sum, its accuracy on common data is
        {runs["erm"].test_accuracy["common"]:.2f}. How high Cutout gets on the rare feature
        varies several times over with the initial weights."""
    )
