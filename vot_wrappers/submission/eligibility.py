"""Whether a workspace's results are what a challenge asks for."""

from typing import Any

from vot.experiment import Experiment
from vot.stack import Stack, resolve_stack
from vot.workspace import Workspace

from vot_wrappers.datasets import synthetic
from vot_wrappers.datasets.catalogue import CATALOGUE
from vot_wrappers.datasets.challenges import VOT_LENGTHS, challenge_of
from vot_wrappers.errors import CommandError
from vot_wrappers.results.status import Status
from vot_wrappers.workspaces.record import dataset_kind

# The challenges' targets are never absent, so the tag that our stacks skip changes no run.
_NO_EFFECT_ON_RUNS = ("analyses", "skip_tags")


def challenge_entered(workspace: Workspace) -> str:
    """The year is known by the annotations, whatever the workspace's stack is called."""
    if dataset_kind(workspace.directory) == synthetic.ORIGIN:
        raise CommandError("the results are on synthetic sequences")
    if challenge := challenge_of(workspace.dataset):
        return challenge
    lengths = {sequence.name: len(sequence) for sequence in workspace.dataset}
    if lengths == VOT_LENGTHS:
        raise CommandError("the sequences' annotations are neither VOT2015's nor VOT2016's")
    shared = len(lengths.items() & VOT_LENGTHS.items())
    raise CommandError(
        f"the sequences are not the challenge's: the workspace has {shared} of its {len(VOT_LENGTHS)} and "
        f"{len(lengths) - shared} others (`vot-trackers workspace --dataset vot2016` downloads them)"
    )


def official_experiments(workspace: Workspace, challenge: str) -> list[Experiment]:
    """The workspace's experiments that the challenge takes, if each is set up as in the toolkit's own stack."""
    experiments = []
    for official in Stack.read(resolve_stack(CATALOGUE[challenge].stack)):
        name = official.identifier
        ours = workspace.stack.experiments.get(name)
        if type(ours) is not type(official):
            raise CommandError(f"the workspace's stack lacks {challenge}'s {name} experiment")
        actual = _parameters(ours)
        for key, expected in _parameters(official).items():
            if actual[key] != expected:
                raise CommandError(
                    f"the {name} experiment has {key} = {actual[key]}, where {challenge} has {expected} "
                    "(`vot-trackers workspace` without --repetitions restores the stack, and keeps the runs)"
                )
        experiments.append(ours)
    return experiments


def require_complete(status: Status, experiments: list[Experiment], what: str) -> None:
    for experiment in experiments:
        if missing := status.missing[experiment.identifier]:
            raise CommandError(
                f"{what} incomplete: in the {experiment.identifier} experiment, runs are missing or damaged on "
                f"{len(missing)} of the sequences, starting with {missing[0]} (`vot-trackers evaluate` adds them)"
            )


def _parameters(experiment: Experiment) -> dict[str, Any]:
    return {key: getattr(experiment, key) for key in experiment.attributes() if key not in _NO_EFFECT_ON_RUNS}
