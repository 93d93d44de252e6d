"""Add other trackers' results to a workspace, so that reports show them beside ours."""

import argparse
from pathlib import Path

from vot_wrappers.commands._options import add_workspace


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", type=Path, metavar="ARCHIVE", help="a zip or tar archive, or a folder")
    parser.add_argument("names", nargs="*", metavar="NAME", help="the trackers to import (default: all)")
    parser.add_argument("--as", dest="alias", metavar="NAME", help="the name to give the one tracker that is imported")
    add_workspace(parser)


def run(args: argparse.Namespace) -> None:
    from vot_wrappers.results.importing import import_results
    from vot_wrappers.workspaces.loading import open_workspace

    workspace = open_workspace(args.workspace)
    done = import_results(workspace, args.source, args.names, args.alias)
    for name, sequences in done.sequences.items():
        print(f"Imported {name} on {len(sequences)} of the workspace's {len(workspace.dataset)} sequences.")
        if replaced := done.replaced.get(name):
            print(f"On {len(replaced)} of them, these runs have replaced those of an earlier import.")
    if done.other_videos:
        print(f"Left out, because the archive has another video by that name: {', '.join(done.other_videos)}.")
        print("Its files for these have another number of rows than the video has frames, or another target.")
