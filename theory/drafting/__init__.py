"""Draft a paper's checks from its LaTeX source. No TeX is run."""
