"""The `vot-trackers` command."""

import argparse
import importlib
import pkgutil
import sys
from collections.abc import Sequence

from trackers import SetupError
from vot_wrappers import commands
from vot_wrappers.errors import CommandError

INTERRUPTED = 130  # the shells' status for Ctrl-C


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="vot-trackers", description="Track, evaluate, report and submit.")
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
    try:
        args.run(args)
    except (CommandError, SetupError, ValueError, OSError) as error:
        print(f"vot-trackers: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("vot-trackers: interrupted", file=sys.stderr)
        return INTERRUPTED
    return 0


if __name__ == "__main__":
    sys.exit(main())
