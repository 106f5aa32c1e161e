"""Read the LaTeX source of a paper: its text, its statements and its proofs."""
