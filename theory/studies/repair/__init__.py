"""Find what a paper should assume, for its steps to follow and its theorems to hold."""
