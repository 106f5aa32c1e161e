"""Maini et al., C and C.2: rare, complex and mislabeled examples are hard in different ways.

The paper thins the classes of CIFAR-100, and joins MNIST to CIFAR-10. The analogues train an MLP
on the 8×8 digits: on odd against even with some digits made rare, and on upright digits joined
to turned ones.
"""

import numpy as np

from theory import Plot, claim
from theory.experiments import analogues, plots
from theory.experiments.presets import PRESETS

from ._seeds import replicates, show, with_intervals

SEEDS = 8
# A rare kind has a handful of examples in each run, so its means are noisy.
SEEDS_FOR_RARE_KINDS = 40
FEW = 0.25
"""Our reading of "not forgotten": at most this share is."""


@claim(
    "forgetting.experiment-long-tail",
    statement="""With an MLP telling odd digits from even, the rarer a digit is made, the later it
    is learned. Yet under a quarter of the rarest are forgotten.""",
    basis="statistical",
    where="C, rare examples",
    control="The groups' sizes are listed backwards.",
)
def test_long_tail(evidence):
    runs = planted_runs(evidence, SEEDS_FOR_RARE_KINDS, "long-tail-digits")
    sizes = [int(kind.removeprefix("groups of ")) for kind in runs[0]]
    times = [learning_time(runs, kind) for kind in runs[0]]
    evidence.plot(
        Plot(
            title="Learning time along the tail, on digits",
            x_label="examples in the group",
            y_label="mean FSLT",
            series=[with_intervals("MLP", sizes, times)],
            log_x=True,
        )
    )
    slopes, _ = np.polyfit(np.log(evidence.choose(sizes, control=sizes[::-1])), np.log(times), 1)
    evidence.over_seeds(slopes, "power of group size in FSLT", below=0)
    rarest = f"groups of {min(sizes)}"
    evidence.over_seeds(forgotten(runs, rarest), f"share forgotten in {rarest}", below=FEW)


@claim(
    "forgetting.experiment-complex",
    statement="""With an MLP on upright digits and as many that are turned and mirrored at random,
    the turned ones are learned later. Yet under a quarter of them are forgotten.""",
    basis="statistical",
    where="C, complex examples",
    control="The upright digits are learned later.",
)
def test_complex(evidence):
    runs = planted_runs(evidence, SEEDS, "complex-digits")
    late, early = evidence.choose(("complex", "simple"), control=("simple", "complex"))
    delay = learning_time(runs, late) - learning_time(runs, early)
    evidence.over_seeds(delay, f"FSLT of {late} minus {early} examples", above=0)
    evidence.over_seeds(forgotten(runs, late), f"share of {late} examples forgotten", below=FEW)


@claim(
    "forgetting.experiment-rare-mislabeled",
    statement="""With an MLP telling odd digits from even, a wrong label is forgotten less often in
    a group of two examples than in a common group.""",
    basis="statistical",
    where="C.2, Figure 9, whose data is synthetic",
    control="Wrong labels in rare groups are the ones forgotten more often.",
)
def test_rare_mislabeled(evidence):
    runs = planted_runs(evidence, SEEDS_FOR_RARE_KINDS, "rare-mislabeled-digits")
    shares = {kind: show(evidence, f"forgotten: {kind}", forgotten(runs, kind)) for kind in runs[0]}
    times = {kind: show(evidence, f"FSLT: {kind}", learning_time(runs, kind)) for kind in runs[0]}
    common, rare = kinds = ("mislabeled common", "mislabeled rare")
    evidence.note(
        f"""The paper also finds that wrong labels in rare groups are forgotten like right ones
        there: here the shares are {shares[rare]} and {shares["rare"]}. And it finds that they are
        learned like wrong labels in common groups: here the FSLTs are {times[rare]} and
        {times[common]}."""
    )
    more, less = evidence.choose(kinds, control=kinds[::-1])
    gap = forgotten(runs, more) - forgotten(runs, less)
    evidence.over_seeds(gap, f"share forgotten, {more} minus {less}", above=0)


def planted_runs(evidence, count, preset):
    runs = replicates(evidence, count, analogues.kinds, preset)
    for plot in plots.curves(runs, PRESETS[preset].variants["reference"]):
        evidence.plot(plot)
    return runs


def learning_time(runs, kind):
    return np.array([run[kind].fslt.epoch.mean() for run in runs])


def forgotten(runs, kind):
    return np.array([run[kind].ssft.share.mean() for run in runs])
