"""Appendix E: Lemmas 9 to 12."""
