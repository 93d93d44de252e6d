"""Annotated sequences: reading them as people have them, and writing them as the toolkit wants them."""
