"""Appendix H: Lemmas 31 to 33, and the steps between them."""
