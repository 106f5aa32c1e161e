"""What `lemmacheck forget` finds out about a user's own labelled data."""
