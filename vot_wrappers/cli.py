"""The `vot-trackers` command."""

import argparse
import importlib
import pkgutil
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from trackers import SetupError, __version__
from vot_wrappers import commands
from vot_wrappers.errors import CommandError

INTERRUPTED = 130  # the shells' status for Ctrl-C


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="vot-trackers", description="Track, evaluate, report and submit.")
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for found in pkgutil.iter_modules(commands.__path__):
        if found.name.startswith("_"):
            continue
        command = importlib.import_module(f"{commands.__name__}.{found.name}")
        subparser = subparsers.add_parser(
            found.name.replace("_", "-"), help=command.__doc__, description=command.__doc__
        )
        command.add_arguments(subparser)
        subparser.set_defaults(run=command.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    args = build_parser().parse_args(argv)
    sys.path.append(str(Path.cwd()))  # where a module:Class that is not installed lies
    try:
        with _stopping_as_by_ctrl_c():
            args.run(args)
    except (CommandError, SetupError, ValueError, OSError) as error:
        print(f"vot-trackers: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("vot-trackers: interrupted", file=sys.stderr)
        return INTERRUPTED
    return 0


@contextmanager
def _stopping_as_by_ctrl_c() -> Iterator[None]:
    """A hang-up or `kill` lets the command clean up. A signal that is ignored, as under nohup, stays so."""
    numbers = [n for n in signal.Signals if n.name in ("SIGHUP", "SIGTERM") and signal.getsignal(n) is signal.SIG_DFL]
    for number in numbers:
        signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)


if __name__ == "__main__":
    sys.exit(main())
