"""A panel's measures, in pixels before it is scaled to the video's height."""

WIDTH = 480
HEIGHT = 600
MARGIN = 16
TOP = 58  # the baseline of the first line under the title
