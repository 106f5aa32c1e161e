"""Checks of Oh and Yun: one file for each statement, with the lemmas filed by appendix."""
