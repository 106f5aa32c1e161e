"""Prove or refute inequalities between real expressions."""
