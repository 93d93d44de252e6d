"""The panels that `--explain` sets beside the video, after the papers' figures."""
