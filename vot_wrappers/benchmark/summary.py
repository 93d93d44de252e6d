"""A benchmark's scores as plain data, which is its JSON file."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean
from typing import Any

import numpy as np
from vot.stack import Stack

from vot_wrappers.benchmark.protocol import ProtocolKind
from vot_wrappers.benchmark.running import Trials, Variant
from vot_wrappers.datasets.catalogue import CATALOGUE, Benchmark
from vot_wrappers.scoring import Difference, Figure, Runs, frames_per_second
from vot_wrappers.scoring.losses import LossScores
from vot_wrappers.scoring.protocols import protocols_of
from vot_wrappers.scoring.scores import Scores
from vot_wrappers.workspaces.stacks import local_stack

Summary = dict[str, Any]
Figures = dict[str, Figure | None]  # None where no frame bears on the score


@dataclass(frozen=True)
class Rules:
    """How runs are scored."""

    protocol: ProtocolKind
    title: str  # of the benchmark that they come from
    new_scores: Callable[[], Scores[Any]]

    @classmethod
    def of(cls, benchmark: Benchmark | None, protocol: ProtocolKind) -> "Rules":
        """The benchmark's own, if it scores boxes under this protocol. Otherwise VOT2016's, which has OTB's too."""
        wanted = "resets" if protocol is ProtocolKind.RESETS else "one_pass"
        if benchmark and not benchmark.masks:
            for own in protocols_of(Stack(**local_stack(benchmark)), benchmark.scoring)[0]:
                if own.name == wanted:
                    return cls(protocol, benchmark.title, own.new_scores)
        return cls.of(CATALOGUE["vot2016"], protocol)

    def scores(self, trials: Trials) -> Any:
        scores = self.new_scores()
        for name, runs in _runs(trials).items():
            scores.add(name, runs)
        return scores


def summarise(variants: list[Variant], results: dict[str, Trials], rules: Rules) -> Summary:
    figures = {label: _figures(trials, rules) for label, trials in results.items()}
    entries = {
        variant.label: {
            "backbone": variant.backbone,
            **{key: _plain(figure) for key, figure in figures[variant.label].items()},
            "fps": frames_per_second(_runs(results[variant.label])),
            "sequences": {name: _of_sequence({name: each}, rules) for name, each in results[variant.label].items()},
        }
        for variant in variants
    }
    return {
        "settings": {variant.label: variant.settings for variant in variants},
        "trackers": entries,
        "differences": [
            {"tracker": later, "minus": earlier} | _differences(figures[later], figures[earlier])
            for earlier, later in combinations(results, 2)
        ],
        "why_no_eao": rules.scores(results[variants[0].label]).why_no_eao
        if rules.protocol is ProtocolKind.RESETS
        else None,
    }


def _runs(trials: Trials) -> Runs:
    return {name: [trial.run for trial in repeats] for name, repeats in trials.items()}


def _figures(trials: Trials, rules: Rules) -> Figures:
    losses = LossScores({name: [each for trial in trials[name] for each in trial.verdicts] for name in trials})
    if rules.protocol is ProtocolKind.PROMPTED:
        return {"prompts": _prompt_rate(trials), "quality": losses.quality}
    boxes: Figures = rules.scores(trials).figures
    if rules.protocol is ProtocolKind.RESETS:
        return boxes
    if "auc" in boxes:
        boxes.pop("average_overlap", None)  # VOT's, which would stand beside a mean overlap that is nearly the same
    return (
        boxes
        | {
            "mean_overlap": losses.mean_overlap,
            "quality": losses.quality,
            "lost_when_wrong": losses.lost_when_wrong,
            "lost_when_right": losses.lost_when_right,
            "roc_area": losses.roc_area,
        }
        | _mask_figures(trials)
    )


def _mask_figures(trials: Trials) -> Figures:
    """J and F over the sequences that have masks."""
    masked = [name for name in sorted(trials) if trials[name][0].j_and_f]
    means = {name: np.mean([trial.j_and_f for trial in trials[name]], axis=(0, 1)) for name in masked}
    return {key: Figure.mean({name: means[name][n] for name in masked}) for n, key in enumerate("jf") if masked}


def _prompt_rate(trials: Trials) -> Figure:
    """Corrections in 1,000 frames."""
    frames = {name: len(trials[name][0].run) for name in sorted(trials)}
    rates = {name: 1000 * fmean(len(trial.prompts) for trial in trials[name]) / frames[name] for name in frames}
    return Figure.mean(rates, weights=list(frames.values()))


def _of_sequence(trials: Trials, rules: Rules) -> Summary:
    (repeats,) = trials.values()
    scores: Summary = {key: each and each.value for key, each in _figures(trials, rules).items() if key != "eao"}
    # Frames count from 1 here, as the files do.
    if rules.protocol is ProtocolKind.RESETS:
        scores["failure_frames"] = [[frame + 1 for frame in trial.run.failures] for trial in repeats]
    elif rules.protocol is ProtocolKind.PROMPTED:
        scores["prompt_frames"] = [[frame + 1 for frame in trial.prompts] for trial in repeats]
    return scores | {"fps": frames_per_second(_runs(trials))}


def _differences(later: Figures, earlier: Figures) -> Summary:
    pairs = {key: (later[key], earlier.get(key)) for key in later}
    return {key: _plain(first.minus(second)) if first and second else None for key, (first, second) in pairs.items()}


def _plain(figure: Figure | Difference | None) -> Summary | None:
    if figure is None:
        return None
    return figure.plain() if isinstance(figure, Difference) else {"value": figure.value, "interval": figure.interval}
