"""Both papers' empirical findings, each stated whole for a data set that two cores can train on.

Run only under `--experiments`.
"""

from theory.experiments import require_extra

require_extra()
