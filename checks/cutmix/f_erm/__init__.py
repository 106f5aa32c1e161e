"""Appendix F: Lemmas 13 to 21."""
