"""The paper."""

from theory import Paper

PAPER = Paper("forgetting", title="Characterizing Datapoints via Second-Split Forgetting")
