"""Checks of both papers' experiments, by analogues on digits. Run only under `--experiments`."""

from theory.experiments import require_extra

require_extra()
