"""Orders of growth as text: reading them as papers print them, and typesetting them."""
