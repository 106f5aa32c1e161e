"""What each kind of comparison does with an attempt."""
