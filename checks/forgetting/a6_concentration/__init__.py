"""Section A.6: concentration inequalities, and additional lemmas."""
