"""Make a challenge submission, and beside it the source and settings that reproduce it."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="an entry of the workspace's trackers.ini")
    parser.add_argument("--workspace", type=Path, default=Path("workspace"), metavar="DIR", help="default: workspace")


def run(args: argparse.Namespace) -> None:
    from vot_wrappers.submission.pack import pack
    from vot_wrappers.workspaces.loading import open_workspace

    submission = pack(open_workspace(args.workspace), args.name, args.workspace / "submissions")
    print(f"Results for {submission.stack}, read back and complete: {submission.results}")
    print(f"Source, settings, environment and checksums: {submission.source}")
    if not submission.verified:
        print("Some runs do not record their settings, so the packed settings could not be checked against them.")
