"""Keeps runs of other settings out of a tracker's results, without losing them."""

from itertools import count
from pathlib import Path

from vot_wrappers.results.names import run_names
from vot_wrappers.results.run_files import move_run
from vot_wrappers.results.status import Part


def shelf_of(part: Part) -> Path:
    """The dot makes it no tracker's name, so the toolkit passes over it."""
    return part.root.with_name(f"{part.root.name}.superseded")


def keep_only(current: str, part: Part) -> list[str]:
    """Shelve the runs that lack the fingerprint `current`, and bring back those that have it.

    Returns the origin of each run that was shelved.
    """
    others = {name: origin for name, origin in part.origins().items() if origin != current}
    for name, origin in others.items():
        places = (shelf_of(part) / (f"{origin}-{n}" if n else origin) / part.relative for n in count())
        move_run(name, part.folder, next(place for place in places if name not in run_names(place)))
    shelved = shelf_of(part) / current / part.relative
    for name in set(run_names(shelved)) - set(run_names(part.folder)):
        move_run(name, shelved, part.folder)
    return list(others.values())
