"""The synthetic experiment, with mislabeled examples from majority groups and from rare ones.

Both claims speak of the scenario's own parameters, and assume no A.1–A.3. Their premises say that
those parameters can show the trend, and are read off other runs than the ones that are judged.

`fslt` is the first-stage epoch from which an example always has its given label, and `ssft` is the
second-stage epoch from which it never has. Both are by kind, run and example.
"""

import numpy as np

from theory import Plot, Series, claim, seeded
from theory.forgetting.scores import reached, score

RUNS = 40
NEVER = np.iinfo(int).max


def scores_to_plot(setting, seed, mislabeled_are_rare):
    return score(setting, seeded(seed, "curves"), RUNS, mislabeled_are_rare=mislabeled_are_rare)


def shared_scores(evidence, *, mislabeled_are_rare):
    return evidence.shared(scores_to_plot, evidence.parameters, evidence.seed, mislabeled_are_rare)


def show(evidence, scores):
    epochs = np.unique(np.geomspace(1, evidence.parameters.epochs, 60).round())
    for title, stage, label, onsets in (
        ("Learning", "first", "share learnt for good (FSLT)", scores.fslt),
        ("Forgetting", "second", "share forgotten for good (SSFT)", scores.ssft),
    ):
        series = [Series(label=kind, x=epochs, y=reached(onsets[kind], epochs)) for kind in onsets]
        x_label = f"epoch of the {stage} stage"
        evidence.plot(Plot(title=title, x_label=x_label, y_label=label, series=series, log_x=True))
    rows = [
        {"kind": kind, "mean FSLT": fslt.mean(), "share forgotten": forgotten(scores, kind)}
        for kind, fslt in scores.fslt.items()
    ]
    evidence.measure("by kind", rows)


def forgotten(scores, kind):
    return scores.ssft[kind].count() / scores.ssft[kind].size


def one_per_run(onsets):
    """A run's examples depend on each other, so a trial looks at the first of each kind."""
    return {kind: epochs[:, 0].filled(NEVER) for kind, epochs in onsets.items()}


def unresolved(scores):
    """Two flags for each mislabeled example: the epochs cannot order its learning, or forgetting.

    Two that are learnt at once, or are both kept to the end, tie whatever their true order.
    """
    fslt, ssft = one_per_run(scores.fslt), one_per_run(scores.ssft)
    learnt, typical = scores.fslt["mislabeled"].filled(NEVER), fslt["typical"][:, None]
    others = np.min([ssft[kind] for kind in ssft if kind != "mislabeled"], axis=0)[:, None]
    return (
        np.maximum(learnt, typical) <= 1,
        np.minimum(scores.ssft["mislabeled"].filled(NEVER), others) == NEVER,
    )


def state_shared_premises(evidence, scores):
    """There is a majority for a wrong label to contradict, and a wrong label to forget."""
    typical, mislabeled = scores.fslt["typical"], scores.fslt["mislabeled"]
    evidence.premise(
        "the premise that typical examples outnumber mislabeled ones",
        typical.size > mislabeled.size,
    )
    evidence.premise(
        "the premise that the first stage learns most mislabeled examples",
        mislabeled.count() > mislabeled.size / 2,
    )


@claim(
    "forgetting.curves",
    statement="""In most runs whose epochs can tell, a mislabeled example from a majority group is
        learnt after a typical one, and is forgotten before a typical, a complex and a rare one.""",
    basis="statistical",
    where="Section C.2's account of the synthetic experiment",
    control="the mislabeled examples come from rare groups",
)
def test_curves(evidence):
    def out_of_order(rng, runs):
        are_rare = evidence.choose(False, control=True)
        scores = score(evidence.parameters, rng, runs, mislabeled_are_rare=are_rare)
        fslt, ssft = one_per_run(scores.fslt), one_per_run(scores.ssft)
        mislabeled, others = ssft.pop("mislabeled"), np.min(list(ssft.values()), axis=0)
        return (fslt["mislabeled"] <= fslt["typical"]) | (mislabeled >= others)

    scores = shared_scores(evidence, mislabeled_are_rare=False)
    show(evidence, scores)
    state_shared_premises(evidence, scores)
    learning, forgetting = unresolved(scores)
    for premise, tied in (
        ("the premise that learning takes more than one epoch", learning),
        ("the premise that forgetting starts within the second stage", forgetting),
    ):
        evidence.premise(premise, tied.mean() < 1 / 2)
    # The runs that cannot tell are all allowed for, and half of the others.
    allowed = (1 + (learning | forgetting).mean()) / 2
    evidence.probability_at_most(out_of_order, allowed, "they tie or swap places", trials=RUNS)


@claim(
    "forgetting.experiment-c2",
    statement="""Mislabeled examples from rare groups are mostly not flipped. The share that is
        forgotten is nearer to that of rare examples than to that of mislabeled examples from
        majority groups.""",
    basis="statistical",
    where="Section C.2 and Figure 9",
    control="the mislabeled examples come from majority groups",
)
def test_experiment_c2(evidence):
    def flipped(rng, runs):
        are_rare = evidence.choose(True, control=False)
        scores = score(evidence.parameters, rng, runs, mislabeled_are_rare=are_rare)
        return one_per_run(scores.ssft)["mislabeled"] < NEVER

    before, after = (shared_scores(evidence, mislabeled_are_rare=each) for each in (False, True))
    show(evidence, after)
    state_shared_premises(evidence, before)
    evidence.premise(
        "the premise that the second stage forgets most mislabeled examples from majority groups",
        forgotten(before, "mislabeled") > 1 / 2,
    )
    midway = (forgotten(after, "rare") + forgotten(before, "mislabeled")) / 2
    evidence.probability_at_most(flipped, min(midway, 1 / 2), "it is forgotten", trials=2 * RUNS)

    learning = {"majority": before.fslt["mislabeled"], "rare": after.fslt["mislabeled"]}
    evidence.measure("mean FSLT of the mislabeled", {k: v.mean() for k, v in learning.items()})
    evidence.note(
        """C.2 also finds their learning curve unchanged. `forgetting.experiment-c2.learning` judges
        that among the experiments, since the supplement does not give its setting."""
    )
