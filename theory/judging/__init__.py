"""Pure rules from numbers to outcomes."""
