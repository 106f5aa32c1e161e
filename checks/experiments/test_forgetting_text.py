"""Maini et al., B.1: second-split forgetting with a pretrained transformer.

The paper fine-tunes BERT, and its supplement gives no figure for it. We fine-tune MiniLM on 300 of
Pang and Lee's sentences from film reviews, and read the finding as we do for images.
"""

from theory import claim

from ._noise import SHUFFLED, STRONG_AUC, plot_curves, trained
from ._seeds import does_not_carry_over, show


@does_not_carry_over("four epochs on 150 sentences forget few of the wrong labels")
@claim(
    "forgetting.experiment-b1.text",
    statement="""On 300 sentences from film reviews with 10% of the labels wrong, an early SSFT
    under MiniLM, fine-tuned for four epochs a stage, tells the wrong labels from the rest with an
    AUC above 0.9.""",
    basis="statistical",
    where="B.1",
    control=SHUFFLED,
)
def test_text(evidence):
    (runs,) = trained(evidence, "forgetting-text", "reference")
    plot_curves(evidence, "forgetting-text")
    show(evidence, "AUC of FSLT", runs.fslt_auc)
    evidence.over_seeds(runs.ssft_auc, "AUC of SSFT", above=STRONG_AUC, normal=True)
