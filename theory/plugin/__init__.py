"""Pytest's side of a run: collecting claims, checking them, and gathering the results."""
