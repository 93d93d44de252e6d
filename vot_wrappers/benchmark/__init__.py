"""`vot-trackers benchmark`: trackers side by side, without the toolkit's processes and files."""
