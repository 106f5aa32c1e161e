"""Lemmacheck: test the claims of learning-theory papers the way pytest tests code."""
