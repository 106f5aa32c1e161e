"""Assumption 8, and the side conditions that the proofs take from it."""

from theory import step_claims

test_steps = step_claims("cutmix.assumption-8.steps")
