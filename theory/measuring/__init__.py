"""Call a check as often as it takes to know its numbers and their errors. It never judges them."""
