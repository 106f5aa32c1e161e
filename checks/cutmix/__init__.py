"""Checks of Oh and Yun: one file for each lemma or theorem."""
