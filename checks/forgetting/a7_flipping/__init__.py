"""Section A.7: the lemmas for Theorem 4."""
