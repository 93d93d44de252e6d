"""Make a VOT workspace ready, with drawn, local or downloaded sequences."""

import argparse
import shlex
from pathlib import Path
from typing import TYPE_CHECKING

from vot_wrappers.commands._options import add_workspace, positive_int
from vot_wrappers.errors import CommandError

if TYPE_CHECKING:
    from vot_wrappers.datasets.catalogue import Benchmark


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_workspace(parser)
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--demo", action="store_true", help="draw three synthetic sequences")
    source.add_argument(
        "--from",
        dest="folder",
        type=Path,
        help="link a folder of VOT, VOTS, OTB, GOT-10k, LaSOT, TrackingNet, UAV123 or DAVIS sequences",
    )
    source.add_argument("--dataset", metavar="NAME", help="download a challenge's sequences, such as vot2016")
    parser.add_argument(
        "--stack",
        metavar="NAME",
        help="the protocol for --from, such as vot2018, otb or any stack of the toolkit (default: the folder's own)",
    )
    parser.add_argument(
        "--repetitions", type=positive_int, metavar="N", help="runs of each sequence (default: the benchmark's)"
    )


def run(args: argparse.Namespace) -> None:
    from vot_wrappers.datasets.folders import read_folder
    from vot_wrappers.workspaces.prepare import use_challenge, use_demo, use_sequences
    from vot_wrappers.workspaces.record import dataset_kind, read_config

    directory: Path = args.workspace
    if args.stack and not args.folder:
        raise CommandError("--stack goes with --from: the demo and the challenges have their own experiments")
    if args.dataset:
        ready = use_challenge(directory, _named(args.dataset), args.repetitions)
    elif args.demo:
        ready = use_demo(directory, args.repetitions)
    else:
        chosen = _named(args.stack) if args.stack else None
        ready = use_sequences(directory, read_folder(args.folder), chosen, args.repetitions)
        if not chosen:
            print(f"{args.folder} gets the protocol and scores of {ready.benchmark.title}. --stack chooses others.")
        if ready.sequences[0].mask_files and not ready.benchmark.masks:
            print("Its boxes are used. For its masks, add --stack davis or --stack vots2025.")

    if ready.shelf:
        print(f"The earlier sequences, with any results that do not belong to the new ones, are kept in {ready.shelf}.")
    if all(sequence.withheld for sequence in ready.sequences):
        print("Only the first frames are annotated, so the benchmark's server gives the scores: see `pack`.")
    frames = sum(len(sequence.frames) for sequence in ready.sequences)
    print(
        f"{directory} is ready (dataset: {dataset_kind(directory)}, sequences: {len(ready.sequences)}, "
        f"frames: {frames}, stack: {read_config(directory)['stack']}). Next:\n"
        f"  vot evaluate --workspace {shlex.quote(str(directory))} WSJSSC TCNN"
    )


def _named(name: str) -> "Benchmark":
    from vot_wrappers.datasets.catalogue import CATALOGUE, benchmark_named

    if benchmark := benchmark_named(name):
        return benchmark
    raise CommandError(f"there is no stack {name}: choose from {', '.join(CATALOGUE)}, or name one of the toolkit's")
