"""Stacks: the experiments that a workspace runs, and their analyses."""

from pathlib import Path
from typing import Any

import yaml
from vot.stack import resolve_stack

from vot_wrappers.datasets import synthetic
from vot_wrappers.datasets.catalogue import CATALOGUE, Benchmark
from vot_wrappers.datasets.sequences import ABSENT
from vot_wrappers.results.identity import digest
from vot_wrappers.scratch import make_way
from vot_wrappers.workspaces.record import read_yaml

# Every stack names an analysis through the plugin, so that plain `vot` commands import it.
_PLUGIN = "vot_wrappers.workspaces.plugin"
_NOTE = "# Written by `vot-trackers workspace` ({}). If you change it, that command keeps your copy beside its own.\n"
_NOTE_OF_0_2 = "# Written by `vot-trackers workspace`, which overwrites any change.\n"

StackContent = dict[str, Any]


def official_stack(benchmark: Benchmark) -> StackContent:
    """The toolkit's own stack. Only analyses are added, such as EAO by the definition beside the toolkit's EAO."""
    stack = read_yaml(Path(resolve_stack(benchmark.stack)))
    first = next(iter(stack["experiments"].values()))
    analyses = first.setdefault("analyses", [])
    windows = [{"low": a["low"], "high": a["high"]} for a in analyses if a["type"] == "supervised_eao_score"]
    if windows:
        analyses.append({"type": f"{_PLUGIN}.DefinitionEAO", "name": "EAO by the VOT2015 definition", **windows[0]})
    elif first["type"] == "multistart":
        analyses.append({"type": f"{_PLUGIN}.AverageAccuracyRobustness", "name": "Accuracy and robustness"})
        analyses[:] = [analysis for analysis in analyses if analysis["type"] != "multistart_average_ar"]
    elif benchmark.scoring == "vots" and not analyses:
        analyses += _vots_analyses()
    else:
        analyses.append(_average_overlap())
    return stack


def local_stack(benchmark: Benchmark) -> StackContent:
    """The benchmark's experiments, for sequences that are already there."""
    if benchmark.name == synthetic.ORIGIN:
        stack = local_stack(CATALOGUE["vot2016"])
        stack["experiments"]["baseline"]["repetitions"] = 1
        return stack | {"title": "Synthetic demo, not a benchmark"}
    if not benchmark.toolkit_stack:
        one_pass = {"type": "unsupervised", "repetitions": benchmark.repetitions, "analyses": [_average_overlap()]}
        several = {"multiobject": True} if benchmark.masks else {}
        return {"title": f"{benchmark.title} one-pass evaluation", "experiments": {"unsupervised": one_pass | several}}
    experiments = official_stack(benchmark)["experiments"]
    for experiment in experiments.values():
        if experiment["type"] == "supervised":
            experiment["skip_tags"] = [ABSENT]  # a restart waits until there is a box to start from
    return {"title": f"{benchmark.title} experiments on local sequences", "experiments": experiments}


def write_stack(directory: Path, benchmark: Benchmark, stack: StackContent, repetitions: int | None) -> str:
    """Write the stack into the workspace, under the toolkit's name for it, and return the file's relative path."""
    first = next(iter(stack["experiments"].values()))
    if repetitions is not None and first["type"] != "multistart":  # which runs each anchor once
        first["repetitions"] = repetitions
    file = directory / f"{benchmark.stack}.yaml"
    file.parent.mkdir(exist_ok=True)
    if file.exists() and not _is_ours(file.read_text(encoding="utf-8", errors="replace")):
        print(f"A stack that you added or changed was in the way, and is now {make_way(file)}.")
    file.write_text(_signed(yaml.safe_dump(stack, sort_keys=False)), encoding="utf-8")
    return file.relative_to(directory).as_posix()


def _signed(text: str) -> str:
    return _NOTE.format(digest(text)) + text


def _is_ours(text: str) -> bool:
    return text == _signed(text.partition("\n")[2]) or text.startswith(_NOTE_OF_0_2)


def _average_overlap() -> dict[str, Any]:
    return {"type": f"{_PLUGIN}.AverageAccuracy", "name": "Average overlap", "burnin": 1}


def _vots_analyses() -> list[dict[str, Any]]:
    """Those of the challenge's server, as the toolkit's stack for trying VOTS lists them."""
    analyses: list[dict[str, Any]]
    analyses = read_yaml(Path(resolve_stack("tests/multiobject")))["experiments"]["baseline"]["analyses"]
    return [a | {"type": f"{_PLUGIN}.AverageAccuracy"} if a["type"] == "average_accuracy" else a for a in analyses]
