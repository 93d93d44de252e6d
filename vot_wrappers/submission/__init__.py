"""Challenge submissions: the results archive, and what reproduces it."""
