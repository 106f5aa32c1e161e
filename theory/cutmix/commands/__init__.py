"""This paper's commands, announced in pyproject.toml."""

MOST_STEPS = 1e9
"""Of those that are taken one by one. This many take more than a day."""
