"""Running trackers on sequences: the in-process benchmark, and whole toolkit evaluations."""
