"""The experiments' commands, announced in pyproject.toml."""
