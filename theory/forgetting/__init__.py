"""Maini et al.'s model of second-split forgetting. Private. It computes, and never judges."""
