"""What a check's author touches, and what turns a check into a verdict."""
