"""Keeps all runs but the current ones out of a tracker's results, without losing any."""

from collections import Counter
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from vot_wrappers.entries import SCRIPTS
from vot_wrappers.results.names import earlier_name, run_names
from vot_wrappers.results.parts import Part
from vot_wrappers.results.provenance import DAMAGED, UNKNOWN, Maker, Stamp
from vot_wrappers.results.run_files import clear_stage, move_run

Moves = Counter[tuple[str, Path]]  # the runs that were moved, by their kind and their new folder


def keep_only(maker: Maker, part: Part, force: bool = False) -> Moves:
    """Bring back the runs that `maker` made under the part's conditions, and move all others away.

    With `force` those go too, to a folder from which nothing returns.
    """
    superseded = part.root.with_name(f"{part.root.name}.superseded")  # no tracker's name has a dot
    moves = Moves()

    def move(name: str, source: Path, kind: str, label: str, first_choice: Path | None = None) -> None:
        place = next(place for place in _places(first_choice, superseded, label) if not _holds(place, part, name))
        move_run(name, source, place / part.relative)
        moves[kind, place] += 1

    clear_stage(part.folder)
    for name, stamp in part.stamps().items():
        # `vot evaluate` of 0.2.0 stamped only the runs of our server.
        if stamp.is_earlier or (stamp.maker == UNKNOWN and part.tracker.describe()["command"] not in SCRIPTS):
            earlier = part.root.with_name(earlier_name(part.root.name))
            move(name, part.folder, "of an earlier version", str(stamp.maker), earlier)
        elif stamp != Stamp(maker, part.conditions):
            kind = "that are damaged" if stamp.maker == DAMAGED else "that are stale or unverified"
            move(name, part.folder, kind, str(stamp.maker))
        elif force:
            move(name, part.folder, "that are to be made again", "forced")
    for folder in (place / part.relative for place in sorted(superseded.glob(f"{maker}*"))):
        for name in sorted(set(run_names(folder)) - set(run_names(part.folder))):
            if Stamp.read(folder, name) != Stamp(maker, part.conditions):
                continue
            if force:
                move(name, folder, "that are to be made again", "forced")
            else:
                move_run(name, folder, part.folder)
    return moves


def _places(first_choice: Path | None, superseded: Path, label: str) -> Iterator[Path]:
    if first_choice:
        yield first_choice
    yield from (superseded / (f"{label}.{number}" if number > 1 else label) for number in count(1))


def _holds(place: Path, part: Part, name: str) -> bool:
    return name in run_names(place / part.relative)
