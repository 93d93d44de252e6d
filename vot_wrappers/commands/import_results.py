"""Add a challenge's raw results to a workspace, so that reports show them beside ours."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", type=Path, metavar="ARCHIVE", help="a zip or tar archive, or a folder")
    parser.add_argument("names", nargs="*", metavar="NAME", help="the trackers to import (default: all)")
    parser.add_argument("--workspace", type=Path, default=Path("workspace"), metavar="DIR", help="default: workspace")


def run(args: argparse.Namespace) -> None:
    from vot_wrappers.results.imported import import_results
    from vot_wrappers.workspaces.loading import open_workspace

    workspace = open_workspace(args.workspace)
    done = import_results(workspace, args.source, args.names)
    for name, sequences in done.sequences.items():
        print(f"Imported {name} on {len(sequences)} of the workspace's {len(workspace.dataset)} sequences.")
    if done.other_videos:
        print(f"Left out, because the archive has another video by that name: {', '.join(done.other_videos)}.")
