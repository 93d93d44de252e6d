"""The TraX server that every wrapper shares. `python -m vot_wrappers.server` serves the tracker named in $TRACKER."""

import faulthandler
import math
import os
import sys
import tempfile
import traceback

import trax

import trackers
from trackers.video.images import read_image
from vot_wrappers.datasets.annotations import upright
from vot_wrappers.entries import Entry
from vot_wrappers.results.fingerprint import PROPERTY, fingerprint, identity


class Output:
    """Keeps what the tracker prints out of the protocol, which shares one pipe with stdout and stderr."""

    def __init__(self) -> None:
        self.pipe = os.fdopen(os.dup(1), "w", encoding="ascii", errors="backslashreplace")
        os.environ["TRAX_OUT"] = str(self.pipe.fileno())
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
    output = Output()
    server = None
    try:
        entry = Entry.from_environment(os.environ, default_name)
        # Weights load before the handshake, where no timeout runs. With no seed, no run repeats an earlier draw.
        tracker = trackers.create(entry.name, device=entry.device, seed=None, **entry.settings)
        stamp = {PROPERTY: fingerprint(identity(entry.name, entry.settings))}
        server = _greet()
        while (request := server.wait()).type != trax.TraxStatus.QUIT:
            region, properties = _answer(tracker, request)
            output.relay()
            server.status([(region, properties | stamp)])
        server.quit()
    except Exception as error:
        traceback.print_exc()
        if server is None:  # the toolkit hears a reason only in answer to a request
            server = _greet()
            server.wait()
        output.relay()
        server.quit(reason=_reason(error))
        sys.exit(1)


def _greet() -> trax.Server:
    return trax.Server([trax.Region.RECTANGLE, trax.Region.POLYGON], [trax.Image.PATH])


def _answer(tracker: trackers.Tracker, request: trax.server.Request) -> tuple[trax.Region, dict[str, float]]:
    frame = read_image(request.image[trax.ImageChannel.COLOR].path())
    if request.type == trax.TraxStatus.INITIALIZE:
        region, _ = request.objects[0]
        if region.type == trax.Region.SPECIAL:  # TraX's form of a region that it cannot read
            raise ValueError("the start box must be a rectangle or polygon of finite numbers, with no NaN")
        is_box = region.type == trax.Region.RECTANGLE
        tracker.init(frame, upright(region.bounds() if is_box else tuple(v for point in region for v in point)))
        return region, {}
    estimate = tracker.update(frame)
    if not all(map(math.isfinite, estimate.box)):
        raise ValueError(f"the tracker's box is not finite: {estimate.box}")
    region = trax.Polygon.create(list(estimate.corners)) if estimate.corners else trax.Rectangle.create(*estimate.box)
    return region, {"confidence": estimate.confidence}


def _reason(error: Exception) -> str:
    """One line of ASCII, which is all that TraX carries."""
    is_explained = isinstance(error, trackers.SetupError | ValueError | OSError)
    text = str(error) if is_explained else f"{type(error).__name__}: {error}"
    return " ".join(text.split()).encode("ascii", "backslashreplace").decode()


if __name__ == "__main__":
    serve()
