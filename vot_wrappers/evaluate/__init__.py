"""`vot-trackers evaluate`: the toolkit's experiments, in parallel and resumable."""
