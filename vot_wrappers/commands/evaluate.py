"""Run a workspace's experiments in parallel, resuming where an earlier run stopped."""

import argparse

from vot_wrappers.commands._options import add_workspace, positive_int
from vot_wrappers.errors import CommandError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("names", nargs="+", metavar="NAME", help="an entry of the workspace's trackers.ini")
    add_workspace(parser)
    parser.add_argument("--force", action="store_true", help="make every run again; the old ones are set aside")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--jobs", type=positive_int, metavar="N", help="default: one for each GPU, or else each core")
    where.add_argument("--cluster", metavar="ADDRESS", help="a Dask scheduler whose workers see DIR at the same path")


def run(args: argparse.Namespace) -> None:
    from vot_wrappers.evaluate.evaluate import evaluate
    from vot_wrappers.evaluate.executors import Cluster, ThisMachine
    from vot_wrappers.workspaces.loading import open_workspace

    workspace = open_workspace(args.workspace)
    names = list(dict.fromkeys(args.names))
    if unknown := [name for name in names if name not in workspace.registry]:
        raise CommandError(f"unknown tracker {unknown[0]!r}: choose from {', '.join(workspace.registry.identifiers())}")
    executor = Cluster(args.cluster) if args.cluster else ThisMachine(args.jobs)
    evaluate(workspace, [workspace.registry[name] for name in names], executor, args.force)
    print(f"The results of {', '.join(names)} are complete, in {args.workspace / 'results'}")
