"""Maini et al., C and C.2: rare, complex and mislabeled examples are hard in different ways.

The paper thins the classes of CIFAR-100, and joins MNIST to CIFAR-10. We thin those of
Fashion-MNIST, and join digits to it. The network is a narrow ResNet-9, on 14×14 pixels.
"""

import numpy as np

from theory import Plot, claim
from theory.experiments import analogues, plots
from theory.experiments.presets import PRESETS

from ._rare_mislabeled import KINDS, require_nearer
from ._seeds import does_not_carry_over, show, trainings, with_intervals

FEW = 0.25
"""Our reading of "not forgotten": at most this share is."""


@claim(
    "forgetting.experiment-long-tail",
    statement="""With Fashion-MNIST's tops against its other classes, in groups of 500 down to 31,
    the rarer a group is, the later it is learned. Yet under a quarter of the rarest are
    forgotten.""",
    basis="statistical",
    where="C, rare examples",
    control="The groups' sizes are listed backwards.",
)
def test_long_tail(evidence):
    fslt, forgotten = by_kind(evidence, "long-tail-fashion", seeds=45)
    sizes, times = [int(kind.removeprefix("groups of ")) for kind in fslt], [*fslt.values()]
    evidence.plot(
        Plot(
            title="Learning time along the tail",
            x_label="examples in the group",
            y_label="mean FSLT",
            series=[with_intervals("ResNet-9", sizes, times)],
            log_x=True,
        )
    )
    slopes, _ = np.polyfit(np.log(evidence.choose(sizes, control=sizes[::-1])), np.log(times), 1)
    evidence.over_seeds(slopes, "power of group size in FSLT", below=0, normal=True)
    rarest = f"groups of {min(sizes)}"
    evidence.over_seeds(forgotten[rarest], f"share forgotten in {rarest}", below=FEW, normal=True)


@claim(
    "forgetting.experiment-complex",
    statement="""Where four digits and four classes of Fashion-MNIST share their labels, the clothes
    are learned later than the digits. Yet under a quarter of them are forgotten.""",
    basis="statistical",
    where="C, complex examples",
    control="The digits are learned later.",
)
def test_complex(evidence):
    fslt, forgotten = by_kind(evidence, "complex-fashion", seeds=30)
    late, early = evidence.choose(("complex", "simple"), control=("simple", "complex"))
    evidence.over_seeds(
        fslt[late] - fslt[early], f"FSLT of {late} minus {early} examples", above=0, normal=True
    )
    evidence.over_seeds(
        forgotten[late], f"share of {late} examples forgotten", below=FEW, normal=True
    )


@does_not_carry_over("most wrong labels in rare groups are forgotten too")
@claim(
    "forgetting.experiment-rare-mislabeled",
    statement="""With Fashion-MNIST's tops against its other classes, a wrong label in a group of
    two is learned like a wrong label in a common group, and forgotten like a right label in a group
    of two. "Like" means nearer to that kind than to the other of the two.""",
    basis="statistical",
    where="C.2, Figure 9, whose data is synthetic",
    control="The two kinds change places.",
)
def test_rare_mislabeled(evidence):
    # A kind has three examples in each run, so its means are noisy.
    fslt, forgotten = by_kind(evidence, "rare-mislabeled-fashion", seeds=160)
    learned_like, forgotten_like = evidence.choose(KINDS, control=KINDS[::-1])
    require_nearer(evidence, "FSLT", fslt, learned_like, forgotten_like)
    require_nearer(evidence, "share forgotten", forgotten, forgotten_like, learned_like)


def by_kind(evidence, preset, *, seeds):
    """Each run's mean FSLT and share forgotten, for each kind of example that is planted."""
    runs = trainings(evidence, seeds, analogues.kinds, preset)
    for plot in plots.curves(runs, PRESETS[preset].variants["reference"]):
        evidence.plot(plot)
    fslt = {kind: np.array([run[kind].fslt.epoch.mean() for run in runs]) for kind in runs[0]}
    forgotten = {kind: np.array([run[kind].ssft.share.mean() for run in runs]) for kind in runs[0]}
    for kind in runs[0]:
        show(evidence, f"FSLT: {kind}", fslt[kind])
        show(evidence, f"forgotten: {kind}", forgotten[kind])
    return fslt, forgotten
