"""Whether a workspace's results are what a benchmark's server asks for."""

from vot.experiment import Experiment
from vot.stack import Stack, resolve_stack
from vot.workspace import Workspace

from vot_wrappers.datasets import synthetic
from vot_wrappers.datasets.catalogue import CATALOGUE, Benchmark
from vot_wrappers.datasets.challenges import VOT_LENGTHS, challenge_of
from vot_wrappers.errors import CommandError
from vot_wrappers.results.provenance import run_parameters
from vot_wrappers.results.status import Status
from vot_wrappers.workspaces.record import benchmark_of, dataset_kind
from vot_wrappers.workspaces.stacks import local_stack

_TOLD_BY_ANNOTATIONS = ("vot2015", "vot2016")


def benchmark_entered(workspace: Workspace) -> Benchmark:
    if dataset_kind(workspace.directory) == synthetic.ORIGIN:
        raise CommandError("the results are on synthetic sequences")
    benchmark = benchmark_of(workspace.directory)
    if benchmark is None or benchmark.name in _TOLD_BY_ANNOTATIONS:
        return _early_challenge(workspace)
    if not benchmark.submission:
        raise CommandError(f"{benchmark.title} takes no submissions: use `vot-trackers report` or `export-results`")
    is_public = (not all(region.is_empty() for region in each.groundtruth()[1:]) for each in workspace.dataset)
    if not benchmark.toolkit_stack and any(is_public):
        raise CommandError(f"{benchmark.title} takes only its test split, and `vot-trackers report` scores this one")
    return benchmark


def official_experiments(workspace: Workspace, benchmark: Benchmark) -> list[Experiment]:
    """The workspace's experiments that the server takes, if each is set up as the benchmark has it."""
    is_challenge = benchmark.toolkit_stack is not None  # the others take any number of repetitions
    experiments = []
    for official in Stack.read(resolve_stack(benchmark.stack)) if is_challenge else Stack(**local_stack(benchmark)):
        name = official.identifier
        ours = workspace.stack.experiments.get(name)
        if type(ours) is not type(official):
            raise CommandError(f"the workspace's stack lacks {benchmark.name}'s {name} experiment")
        counts = [key for key in ("repetitions", "early_stop") if is_challenge and key in official.attributes()]
        actual, expected = (run_parameters(e) | {key: getattr(e, key) for key in counts} for e in (ours, official))
        if key := next((key for key in expected if actual[key] != expected[key]), None):
            raise CommandError(
                f"the {name} experiment has {key} = {actual[key]}, where {benchmark.name} has {expected[key]} "
                "(`vot-trackers workspace` without --repetitions restores the stack, and keeps the runs)"
            )
        experiments.append(ours)
    return experiments


def require_current(status: Status) -> None:
    """The source and settings that are packed must be those that made the runs."""
    if status.stale:
        raise CommandError(f"its results {status.why_stale}: evaluate it again")
    if status.unverified:
        cause = "were made by an earlier version" if status.earlier else "do not say what made them"
        raise CommandError(f"its results {cause}, so this source may not be theirs: evaluate it again")


def require_complete(status: Status, experiments: list[Experiment], what: str) -> None:
    for experiment in experiments:
        if missing := status.missing[experiment.identifier]:
            raise CommandError(
                f"{what} incomplete: in the {experiment.identifier} experiment, runs are missing or damaged on "
                f"{len(missing)} of the sequences, starting with {missing[0]} (`vot-trackers evaluate` adds them)"
            )


def _early_challenge(workspace: Workspace) -> Benchmark:
    """The year is known by the annotations, whatever the workspace's stack is called."""
    if challenge := challenge_of(workspace.dataset):
        return CATALOGUE[challenge]
    lengths = {sequence.name: len(sequence) for sequence in workspace.dataset}
    if lengths == VOT_LENGTHS:
        raise CommandError("the sequences' annotations are neither VOT2015's nor VOT2016's")
    shared = len(lengths.items() & VOT_LENGTHS.items())
    raise CommandError(
        f"the sequences are not the challenge's: the workspace has {shared} of its {len(VOT_LENGTHS)} and "
        f"{len(lengths) - shared} others (`vot-trackers workspace --dataset vot2016` downloads them)"
    )
