"""Following targets through a user's own video: its frames in, boxes and pictures out."""
