"""Read data sets, and plant kinds of example in them."""
