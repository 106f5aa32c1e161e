"""Maini et al., C.2: how a wrong label in a rare group is learned, in the paper's linear model.

The supplement does not give this experiment's setting, so the scenario's parameters are ours.
`forgetting.experiment-c2`, in the main job, has the finding's other half: such a label is kept.
"""

import numpy as np

from theory import claim, seeded
from theory.forgetting.scores import score

from ._rare_mislabeled import KINDS, require_nearer
from ._seeds import does_not_carry_over, replicates, show

SEEDS = 40


def learning_times(setting, seed):
    """One run's mean FSLT of rare examples, and of wrong labels in either kind of group."""
    common, rare = (
        score(setting, seeded(seed, "learning"), 1, mislabeled_are_rare=each).fslt
        for each in (False, True)
    )
    times = {
        "rare": rare["rare"],
        "mislabeled common": common["mislabeled"],
        "mislabeled rare": rare["mislabeled"],
    }
    return {kind: epochs.filled(setting.epochs + 1).mean() for kind, epochs in times.items()}


@does_not_carry_over("with no majority to overcome, it is learned as soon as a rare example")
@claim(
    "forgetting.experiment-c2.learning",
    statement="""In the linear model, a wrong label in a rare group is learned like a wrong label in
    a majority group: its FSLT is nearer to that than to the FSLT of a rare example.""",
    basis="statistical",
    where="C.2, Figure 9",
    control="The two kinds change places.",
)
def test_learning(evidence):
    runs = replicates(evidence, SEEDS, learning_times, evidence.parameters)
    fslt = {kind: np.array([run[kind] for run in runs]) for kind in runs[0]}
    for kind, times in fslt.items():
        show(evidence, f"FSLT: {kind}", times)
    like, unlike = evidence.choose(KINDS, control=KINDS[::-1])
    require_nearer(evidence, "FSLT", fslt, like, unlike)
