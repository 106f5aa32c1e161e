"""Appendix I: Lemmas 34 to 36."""
