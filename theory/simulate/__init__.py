"""What the papers' simulations share."""
