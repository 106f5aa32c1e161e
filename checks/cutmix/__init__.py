"""Checks of Oh and Yun: one file for each statement, with the lemmas filed by appendix.

`s` is the setting, never the paper's class sign. `for_large_d` and `evidence.for_every_family` try
only families that meet Assumption 8, whose data meet E_init with high probability (Lemma 9).
What is `given` narrows those families. `run` is the limit of training under E_init, in which one
class stands for both. Of the paper's T* = poly(d)/η we take d/η.

`evidence.choose(x, control=y)` is x, except when the claim's control is run.
"""
