"""Three ways to train: `dense` and `gram` descend step by step, `limit` follows the flow."""
