"""Score and time trackers side by side on a folder of sequences."""

import argparse
import json
import shutil
from pathlib import Path

import trackers
from vot_wrappers.benchmark.timed import PEERS
from vot_wrappers.commands._options import positive_int
from vot_wrappers.errors import CommandError
from vot_wrappers.workers import core_count, processor_name


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", type=Path, metavar="FOLDER", help="a folder of VOT or OTB sequences")
    add("names", nargs="+", metavar="NAME", help='a tracker, module:Class, CSRT or KCF; or "NAME SETTING=VALUE..."')
    add("--sequences", metavar="A,B", help="only these sequences")
    add("--one-pass", action="store_true", help="no resets: score AUC, DP and OP")
    add("--runs", type=positive_int, default=3, metavar="N", help="runs on each sequence, a seed each (default: 3)")
    add("--seed", type=int, default=0, metavar="N", help="the first seed; seed 0 gets exact start boxes (default: 0)")
    add("--shift", type=float, default=0.02, help="the most a start box moves, as a share of its size (default: 0.02)")
    add("--set", action="append", default=[], metavar="NAME=VALUE", help="a setting for every tracker but the peers")
    add("--device", default="auto", help="auto, cpu or cuda (default: auto)")
    add("--jobs", type=positive_int, default=1, metavar="N", help="processes that share the cores (default: 1)")
    add("--peers", type=Path, metavar="ENV", help="an environment with opencv-contrib, for CSRT and KCF")
    add("--per-sequence", action="store_true", help="also print each sequence's scores and failure frames")
    add("--json", type=Path, metavar="FILE", help="also write every figure to this file")


def run(args: argparse.Namespace) -> None:
    from vot_wrappers.benchmark import summary as tables
    from vot_wrappers.benchmark.running import Entrant, Procedure, run_benchmark
    from vot_wrappers.datasets.folders import read_dataset

    if not 0 <= args.shift <= 0.5:
        raise CommandError(f"--shift must be from 0 to 0.5, not {args.shift}")
    if args.json and not args.json.parent.is_dir():
        raise CommandError(f"there is no folder {args.json.parent} for --json")
    common = trackers.parse_settings(args.set)
    entrants = [Entrant.parse(text, common) for text in dict.fromkeys(args.names)]
    peers = _interpreter(args.peers) if any(entrant.name in PEERS for entrant in entrants) else None
    seeds = range(args.seed, args.seed + args.runs)
    procedure = Procedure(not args.one_pass, seeds, args.shift, args.device, peers)
    available = {sequence.name: sequence for sequence in read_dataset(args.folder)}
    chosen = dict.fromkeys(map(str.strip, args.sequences.split(",")) if args.sequences else available)
    if unknown := [name for name in chosen if name not in available]:
        raise CommandError(f"{args.folder} has no sequence {unknown[0]!r}; it has {', '.join(available)}")
    sequences = [available[name] for name in chosen]

    summary = tables.summarise(run_benchmark(sequences, entrants, procedure, args.jobs), procedure.resets)
    conditions = {
        "protocol": "reset" if procedure.resets else "one-pass",
        "sequences": len(sequences),
        "frames": sum(len(sequence.frames) for sequence in sequences),
        "seeds": list(seeds),
        "shift": args.shift,
        "cpu": processor_name(),
        "cores": core_count(),
        "jobs": args.jobs,
        "device": args.device,
    }
    if args.per_sequence:
        print(tables.format_sequences(summary), end="\n\n")
    print(", ".join(f"{key}: {value}" for key, value in conditions.items()))
    print("Brackets hold 95% intervals over the sequences.", tables.format_scores(summary), sep="\n\n")
    if summary["differences"]:
        print("", tables.format_differences(summary), sep="\n")
    if args.json:
        settings = {entrant.label: entrant.settings for entrant in entrants}
        args.json.write_text(json.dumps({"conditions": conditions, "settings": settings} | summary, indent=1) + "\n")


def _interpreter(environment: Path | None) -> Path:
    if environment is None:
        raise CommandError(
            "CSRT and KCF need an environment of their own: "
            "python -m venv .peers && .peers/bin/pip install opencv-contrib-python-headless, then pass --peers .peers"
        )
    for folder in (environment / "bin", environment / "Scripts", environment):
        if python := shutil.which("python", path=folder):
            return Path(python)
    raise CommandError(f"there is no Python in the environment {environment}")
