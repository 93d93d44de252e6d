"""The TraX server that every wrapper shares. `python -m vot_wrappers.server` serves the tracker named in $TRACKER."""

import faulthandler
import os
import sys
import tempfile
import traceback
from functools import partial
from pathlib import Path

import trax

import trackers
from trackers.video.images import read_image
from vot_wrappers.entries import Entry
from vot_wrappers.results.identity import ANY_CONDITIONS, PROPERTY, digest, identity_of_entry
from vot_wrappers.targets import Answer, Targets


class Console:
    """Keeps what the tracker prints out of the protocol, which shares one pipe with stdout and stderr."""

    def __init__(self) -> None:
        self.pipe = os.fdopen(os.dup(1), "w", encoding="ascii", errors="backslashreplace")
        os.environ["TRAX_OUT"] = _trax_name(self.pipe.fileno())
        self.log = tempfile.TemporaryFile("a+b")  # noqa: SIM115
        self.relayed = 0
        os.dup2(self.log.fileno(), 1)
        os.dup2(self.log.fileno(), 2)
        faulthandler.enable(self.pipe)  # after a hard crash nothing else could tell where it happened

    def relay(self) -> None:
        """Pass new output on to the toolkit's log. Between messages, whole lines of ASCII do no harm."""
        self.log.seek(self.relayed)
        if printed := self.log.read():
            self.relayed += len(printed)
            self.pipe.writelines(f"| {line}\n" for line in printed.decode(errors="replace").splitlines())
            self.pipe.flush()


def serve(default_name: str = "") -> None:
    """Answer the toolkit until it quits. One process serves all resets and repetitions of a sequence."""
    console = Console()
    server = None
    try:
        entry = Entry.from_environment(os.environ, default_name)
        # Weights load before the handshake, where no timeout runs. With no seed, no run repeats an earlier draw.
        targets = Targets(partial(trackers.create, entry.name, device=entry.device, seed=None, **entry.settings))
        stamp = _stamp(entry, targets.precision)
        server = _greet()
        while (request := server.wait()).type != trax.TraxStatus.QUIT:
            answers = _answers(targets, request)
            console.relay()
            server.status([(region, properties | stamp) for region, properties in answers])
        server.quit()
    except Exception as error:
        traceback.print_exc()
        if server is None:  # the toolkit hears a reason only in answer to a request
            server = _greet()
            server.wait()
        console.relay()
        server.quit(reason=_reason(error))
        sys.exit(1)


def _stamp(entry: Entry, precision: str) -> dict[str, str]:
    """For a workspace that is not ours. Ours replace it with one that also covers the run's conditions."""
    folders = [Path(folder) for folder in os.environ.get("PYTHONPATH", "").split(os.pathsep)]
    return {PROPERTY: f"{digest(identity_of_entry(entry, folders))}-{precision}-{ANY_CONDITIONS}"}


def _trax_name(descriptor: int) -> str:
    if sys.platform == "win32":  # there TraX reads a handle, in hexadecimal
        import msvcrt

        return f"{msvcrt.get_osfhandle(descriptor):x}"
    return str(descriptor)


def _greet() -> trax.Server:
    regions = [trax.Region.RECTANGLE, trax.Region.POLYGON, trax.Region.MASK]
    return trax.Server(regions, [trax.Image.PATH], multiobject=True)


def _answers(targets: Targets, request: trax.server.Request) -> list[Answer]:
    """A region for each target, in the order of their starts. Any frame may bring new ones."""
    frame = read_image(request.image[trax.ImageChannel.COLOR].path())
    if is_start := request.type == trax.TraxStatus.INITIALIZE:
        targets.clear()
    answers, new = [] if is_start else targets.update(frame), request.objects or []
    several = len(answers) + len(new) > 1
    return answers + [targets.add(frame, region, request.properties.dict(), several) for region, _ in new]


def _reason(error: Exception) -> str:
    """One line of ASCII, which is all that TraX carries."""
    is_explained = isinstance(error, trackers.SetupError | ValueError | OSError)
    text = str(error) if is_explained else f"{type(error).__name__}: {error}"
    return " ".join(text.split()).encode("ascii", "backslashreplace").decode()


if __name__ == "__main__":
    serve()
