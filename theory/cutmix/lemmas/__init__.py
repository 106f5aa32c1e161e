"""The quantities that the lemmas speak of. The checks compare them with the bounds."""
