"""The shipped checks: one folder per paper, one file per lemma or theorem."""
