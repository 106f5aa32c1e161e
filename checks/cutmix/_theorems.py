"""The bullets that Theorems 3, 4 and 5 share.

An error of o(1/poly d) cannot be sampled, so the bullet on test accuracy is held to what it takes.
Gaussian noise crosses a margin that seldom if the margin is ω(√log d) times the noise. The accuracy
is then 1 where the feature decides the class, and ½ where the feature noise does.
"""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from theory import Evidence, Inconclusive, Plot, Series
from theory.cutmix.lemmas import outcomes, phases

from ._common import at_most, flow, for_large_d, steps

TEST_NOISE = steps("init-background", "init-test-noise")
SHOWN_AT = 1e40


@dataclass(frozen=True)
class Theorem:
    evidence: Evidence
    method: str
    given: tuple[str, ...] = ()
    from_the_proof_s_time: bool = False
    """The theorems say that there is a T, so they are judged at T*. Their proofs name one."""

    def __post_init__(self):
        with suppress(Inconclusive):
            self._show()

    def fits(self, what, *, cut=False):
        """Every input has y f > 0: the rest of its output outweighs its feature noise."""

        def feature_noise_is_outweighed(run, s):
            return outcomes.closest_fit(run, self._times(run), kept=s.P - s.C if cut else s.P)

        self.require(feature_noise_is_outweighed, f"feature noise against the rest, on {what}")

    def is_right_on(self, *tiers):
        def feature_decides(run, s):
            feature, feature_noise, noise = outcomes.on_test_data(run, self._times(run), *tiers)
            return at_most(feature_noise + np.log(s.d) ** 0.5 * noise, feature)

        self.require(feature_decides, "test noise against a learned feature")

    def guesses_on(self, *tiers):
        def feature_noise_decides(run, s):
            feature, feature_noise, noise = outcomes.on_test_data(run, self._times(run), *tiers)
            return at_most(feature + np.log(s.d) ** 0.5 * noise, feature_noise)

        self.require(feature_noise_decides, "all else against the feature noise")

    def require(self, bound, what):
        for_large_d(self.evidence, self.method, bound, what, given=self.given)

    def _times(self, run):
        return phases.window(run) if self.from_the_proof_s_time else slice(-1, None)

    def _show(self):
        evidence = self.evidence
        run = flow(evidence, self.method, evidence.family, SHOWN_AT)
        accuracy = run.model(-1).test_accuracy(evidence.rng("test"), 2000)
        evidence.measure(f"test accuracy at d = {SHOWN_AT:g}", accuracy)
        times = np.unique(np.geomspace(1, len(run.tau) - 1, 200).astype(int))
        outputs = [run.model(time).feature_outputs() for time in times]
        curves = [
            Series(label=tier, x=run.tau[times], y=[max(each[tier], 1e-12) for each in outputs])
            for tier in dict.fromkeys(run.setting.tiers)
        ]
        title, axes = f"Feature outputs at d = {SHOWN_AT:g}", {"log_x": True, "log_y": True}
        evidence.plot(Plot(title=title, x_label="ηt", y_label="output", series=curves, **axes))
