"""A place in a video, as a frame's number or as a time."""

import re
from datetime import timedelta

Moment = int | timedelta

TOLERANCE = 0.0006  # seconds; the CSV and some containers round times to milliseconds

_SECONDS = re.compile(r"(\d{1,9}(?:\.\d*)?|\.\d+)s?")
_CLOCK = re.compile(r"(?:(\d{1,5}):(?=[0-5]?\d:))?(\d{1,5}):([0-5]\d(?:\.\d+)?)")


def parse_moment(text: str) -> Moment:
    if text.isdecimal():
        return int(text)
    if found := _SECONDS.fullmatch(text):
        return timedelta(seconds=float(found[1]))
    if found := _CLOCK.fullmatch(text):
        return timedelta(hours=int(found[1] or 0), minutes=int(found[2]), seconds=float(found[3]))
    raise ValueError(f"{text!r} is neither a frame's number, such as 250, nor a time, such as 12.5s or 1:30")
