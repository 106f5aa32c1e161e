"""Run a grid of simulations, keep the rows, and draw them. It knows no paper."""
