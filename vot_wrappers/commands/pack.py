"""Make a submission for a benchmark's server, and beside it the source and settings that reproduce it."""

import argparse

from vot_wrappers.commands._options import add_workspace


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="an entry of the workspace's trackers.ini")
    add_workspace(parser)


def run(args: argparse.Namespace) -> None:
    from vot_wrappers.submission.pack import pack
    from vot_wrappers.workspaces.loading import open_workspace

    workspace = open_workspace(args.workspace)
    submission = pack(workspace, args.name, args.workspace / "submissions")
    benchmark, count = submission.benchmark, len(workspace.dataset)
    print(f"Results for {benchmark.title}, complete on the workspace's {count} sequences: {submission.results}")
    if benchmark.test_sequences not in (None, count):
        print(f"Its server scores only the whole test split, which has {benchmark.test_sequences}.")
    if submission.source:
        print(f"Source, settings, environment and checksums: {submission.source}")
    else:
        print(f"{args.name} has a wrapper of its own, so its source is not packed.")
    if benchmark.submission == "vots":
        print("An open VOTS challenge asks for an archive of the newest toolkit: docs/submitting.md has the commands.")
