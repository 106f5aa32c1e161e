"""This paper on the command line."""
