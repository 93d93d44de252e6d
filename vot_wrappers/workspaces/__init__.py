"""Workspaces of the VOT toolkit: making them ready, and opening them."""
