"""Write a workspace's results as the plain files that pytracking, pysot and got10k read."""

import argparse
from pathlib import Path

from vot_wrappers.commands._options import add_workspace


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="where each tracker gets a folder")
    parser.add_argument("names", nargs="*", metavar="NAME", help="the trackers to export (default: all)")
    add_workspace(parser)
    parser.add_argument("--overwrite", action="store_true", help="replace files that hold something else")


def run(args: argparse.Namespace) -> None:
    from vot_wrappers.results.exporting import export_results
    from vot_wrappers.workspaces.loading import open_workspace

    workspace = open_workspace(args.workspace)
    for (name, experiment), count in export_results(workspace, args.folder, args.names, args.overwrite).items():
        sequences = f"{count} of the workspace's {len(workspace.dataset)} sequences"
        print(f"Exported {name}'s {experiment} experiment on {sequences} to {args.folder / name}.")
