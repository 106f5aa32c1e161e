"""Section A.2: the first stage of training."""
