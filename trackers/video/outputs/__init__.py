"""The files that `track` writes."""
