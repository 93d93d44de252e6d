"""Score and time trackers side by side on a folder of sequences."""

import argparse
import shutil
from pathlib import Path

import trackers
from vot_wrappers.benchmark.timed import PEERS
from vot_wrappers.commands._options import positive_int
from vot_wrappers.errors import CommandError
from vot_wrappers.workers import core_count, processor_name


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", type=Path, metavar="FOLDER", help="a folder of annotated sequences")
    add("names", nargs="+", metavar="NAME", help='a tracker, module:Class, CSRT or KCF; or "NAME SETTING=VALUE..."')
    add("--sequences", metavar="A,B", help="only these sequences")
    protocol = parser.add_mutually_exclusive_group().add_argument
    protocol("--one-pass", action="store_true", help="no resets: score the boxes, `lost`, confidence and any masks")
    protocol("--prompted", action="store_true", help="correct the tracker after every ten wrong frames, and count")
    add("--from-box", action="store_true", help="start from the box, also where a sequence has masks")
    add("--runs", type=positive_int, default=3, metavar="N", help="runs on each sequence, a seed each (default: 3)")
    add("--seed", type=int, default=0, metavar="N", help="the first seed; seed 0 gets exact start boxes (default: 0)")
    add("--shift", type=float, default=0.02, help="the most a start box moves, as a share of its size (default: 0.02)")
    add("--set", action="append", default=[], metavar="NAME=VALUE", help="a setting for every tracker but the peers")
    add("--device", default="auto", help="auto, cpu or cuda (default: auto)")
    add("--jobs", type=positive_int, default=1, metavar="N", help="processes that share the cores (default: 1)")
    add("--peers", type=Path, metavar="ENV", help="an environment with opencv-contrib, for CSRT and KCF")
    add("--per-sequence", action="store_true", help="also print each sequence's scores and failure frames")
    add("--json", type=Path, metavar="FILE", help="also write every figure to this file")
    add("--overwrite", action="store_true", help="let --json replace a file that this command did not write")


def run(args: argparse.Namespace) -> None:
    from vot_wrappers.benchmark.printing import comparison_tables, sequence_table
    from vot_wrappers.benchmark.protocol import ProtocolKind
    from vot_wrappers.benchmark.running import Procedure, Variant, run_benchmark
    from vot_wrappers.benchmark.saving import check_destination, save
    from vot_wrappers.benchmark.summary import Rules, summarise
    from vot_wrappers.datasets.catalogue import benchmark_for
    from vot_wrappers.datasets.folders import read_dataset
    from vot_wrappers.scoring.tables import to_text

    if not 0 <= args.shift <= 0.5:
        raise CommandError(f"--shift must be from 0 to 0.5, not {args.shift}")
    if args.json:
        check_destination(args.json, args.overwrite)
    common = trackers.parse_settings(args.set)
    variants = [Variant.parse(text, common) for text in dict.fromkeys(args.names)]
    peers = _interpreter(args.peers) if any(variant.name in PEERS for variant in variants) else None
    seeds = range(args.seed, args.seed + args.runs)
    protocol = (
        ProtocolKind.ONE_PASS if args.one_pass else ProtocolKind.PROMPTED if args.prompted else ProtocolKind.RESETS
    )
    procedure = Procedure(protocol, seeds, args.shift, args.from_box, args.device, peers)
    available = {sequence.name: sequence for sequence in read_dataset(args.folder)}
    chosen = dict.fromkeys(map(str.strip, args.sequences.split(",")) if args.sequences else available)
    if unknown := [name for name in chosen if name not in available]:
        raise CommandError(f"{args.folder} has no sequence {unknown[0]!r}; it has {', '.join(available)}")
    sequences = [available[name] for name in chosen]
    if withheld := [sequence.name for sequence in sequences if sequence.withheld]:
        raise CommandError(f"only the first frame of {withheld[0]} is annotated, so there is nothing to score against")

    rules = Rules.of(benchmark_for(list(available.values())), protocol)
    conditions = {
        "protocol": protocol,
        "scored_as": rules.title,
        "sequences": len(sequences),
        "frames": sum(len(sequence.frames) for sequence in sequences),
        "seeds": list(seeds),
        "shift": args.shift,
        "from_box": args.from_box,
        "cpu": processor_name(),
        "cores": core_count(),
        "jobs": args.jobs,
        "device": args.device,
    }
    trials = run_benchmark(sequences, variants, procedure, args.jobs)
    summary = {"conditions": conditions} | summarise(variants, trials, rules)
    tables = [*([sequence_table(summary)] if args.per_sequence else []), *comparison_tables(summary)]
    print(", ".join(f"{key}: {value}" for key, value in conditions.items()))
    print("Brackets hold 95% intervals over the sequences.", *map(to_text, tables), sep="\n\n")
    if args.json:
        save(summary, args.json)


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
