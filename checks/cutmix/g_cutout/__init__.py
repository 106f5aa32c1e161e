"""Appendix G: Lemmas 22 to 30."""
