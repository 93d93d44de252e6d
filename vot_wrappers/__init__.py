"""Everything round the trackers: TraX, the VOT toolkit, evaluation, reports and the command line."""
