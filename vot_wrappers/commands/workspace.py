"""Make a VOT workspace ready, with drawn, local or downloaded sequences."""

import argparse
import shlex
import tempfile
from pathlib import Path

from vot_wrappers.commands._options import positive_int
from vot_wrappers.errors import CommandError

CHALLENGES = ["vot2016", "vot2015"]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--workspace", type=Path, default=Path("workspace"), metavar="DIR", help="default: workspace")
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--demo", action="store_true", help="draw three synthetic sequences")
    source.add_argument("--from", dest="folder", type=Path, help="copy a folder of VOT or OTB sequences")
    source.add_argument("--dataset", choices=CHALLENGES, help="download a challenge's sequences")
    parser.add_argument(
        "--stack",
        choices=[*CHALLENGES, "otb"],
        help="the experiments for --from (default: otb for OTB folders, else vot2016)",
    )
    parser.add_argument(
        "--repetitions",
        type=positive_int,
        metavar="N",
        help="runs of each sequence (default: the challenges' 15; 1 for the demo and OTB)",
    )


def run(args: argparse.Namespace) -> None:
    from vot_wrappers.datasets.folders import read_dataset
    from vot_wrappers.datasets.synthetic import draw_dataset
    from vot_wrappers.workspaces.prepare import use_challenge, use_sequences
    from vot_wrappers.workspaces.record import dataset_kind, read_config

    directory: Path = args.workspace
    if args.stack and not args.folder:
        raise CommandError("--stack goes with --from: the demo and the challenges have their own experiments")
    if args.dataset:
        shelf = use_challenge(directory, args.dataset, args.repetitions)
    elif args.demo:
        with tempfile.TemporaryDirectory() as scratch:
            shelf = use_sequences(directory, draw_dataset(Path(scratch)), repetitions=args.repetitions)
    else:
        shelf = use_sequences(directory, read_dataset(args.folder), args.stack, args.repetitions)

    if shelf:
        print(f"The earlier sequences, with any results that do not belong to the new ones, are kept in {shelf}.")
    sequences = read_dataset(directory / "sequences")
    frames = sum(len(sequence.frames) for sequence in sequences)
    print(
        f"{directory} is ready (dataset: {dataset_kind(directory)}, sequences: {len(sequences)}, frames: {frames}, "
        f"stack: {read_config(directory)['stack']}). Next:\n"
        f"  vot evaluate --workspace {shlex.quote(str(directory))} WSJSSC TCNN"
    )
