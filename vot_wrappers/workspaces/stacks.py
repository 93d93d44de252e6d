"""Stacks: the experiments that a workspace runs, and their analyses."""

from pathlib import Path
from typing import Any

import yaml
from vot.stack import resolve_stack

from vot_wrappers.datasets import otb, synthetic
from vot_wrappers.datasets.sequences import ABSENT
from vot_wrappers.workspaces.record import CHALLENGES, read_yaml

_PLUGIN = "vot_wrappers.workspaces.plugin"
_NOTE = "# Written by `vot-trackers workspace`, which overwrites any change.\n"

Stack = dict[str, Any]


def official_stack(challenge: str) -> Stack:
    """The toolkit's own stack, with EAO by the definition beside the toolkit's EAO."""
    stack = read_yaml(Path(resolve_stack(CHALLENGES[challenge])))
    analyses = stack["experiments"]["baseline"]["analyses"]
    window = next({"low": a["low"], "high": a["high"]} for a in analyses if a["type"] == "supervised_eao_score")
    analyses.append({"type": f"{_PLUGIN}.DefinitionEAO", "name": "EAO by the VOT2015 definition", **window})
    return stack


def local_stack(protocol: str) -> Stack:
    """A challenge's experiments, OTB's or the demo's, for sequences that are already there."""
    if protocol == otb.ORIGIN:
        analyses = [{"type": f"{_PLUGIN}.AverageAccuracy", "name": "Average overlap", "burnin": 1}]
        one_pass = {"type": "unsupervised", "repetitions": 1, "analyses": analyses}
        return {"title": "OTB one-pass evaluation", "experiments": {"unsupervised": one_pass}}
    is_demo = protocol == synthetic.ORIGIN
    experiments = official_stack("vot2016" if is_demo else protocol)["experiments"]
    experiments["baseline"]["skip_tags"] = [ABSENT]  # a restart waits until there is a box to start from
    if is_demo:
        experiments["baseline"]["repetitions"] = 1
    title = "Synthetic demo, not a benchmark" if is_demo else f"{protocol.upper()} experiments on local sequences"
    return {"title": title, "experiments": experiments}


def write_stack(directory: Path, protocol: str, stack: Stack, repetitions: int | None) -> str:
    """Write the stack into the workspace, under the toolkit's name for it, and return the file's relative path."""
    if repetitions is not None:
        next(iter(stack["experiments"].values()))["repetitions"] = repetitions
    name = f"{CHALLENGES.get(protocol, protocol)}.yaml"
    (directory / name).parent.mkdir(exist_ok=True)
    (directory / name).write_text(_NOTE + yaml.safe_dump(stack, sort_keys=False), encoding="utf-8")
    return name
