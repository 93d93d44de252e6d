"""One module for each subcommand of `vot-trackers`. Heavy imports wait inside `run`, so that `--help` is quick."""
