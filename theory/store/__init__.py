"""Finished work, shared by the claims and workers of a run and kept for later ones."""
