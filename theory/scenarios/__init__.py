"""Reading and checking scenarios, and the shipped ones."""
