"""Where to look: inputs and families, and how hard."""
