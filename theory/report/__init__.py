"""Results as a page, as text and as images. It reads nothing else, and knows no paper."""
