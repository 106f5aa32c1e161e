"""Text or LaTeX to one tree, and that tree's value in ball arithmetic. It is parsed, never run."""
