"""Which trackers are compared on which sequences. Within a comparison, all have the same frames and annotations."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from statistics import fmean

from vot.dataset import Dataset

from vot_wrappers.errors import CommandError
from vot_wrappers.reports.entrants import Entrant
from vot_wrappers.reports.subsets import OTB_ATTRIBUTES, full_benchmarks, tuning_sequences
from vot_wrappers.results.imported import Annotations, same_regions
from vot_wrappers.results.names import RESETS
from vot_wrappers.scoring import Figure, OnePassScores, ResetScores, Runs, frames_per_second


@dataclass(frozen=True, eq=False)
class Result:
    """One tracker's part in a comparison."""

    entrant: Entrant
    protocol: str
    runs: Runs

    @property
    def complete(self) -> bool:
        return not self.entrant.missing.get(self.protocol)

    @property
    def label(self) -> str:
        return self.entrant.name if self.complete else f"{self.entrant.name} (incomplete)"

    @cached_property
    def resets(self) -> ResetScores:
        return ResetScores(self.runs)

    @cached_property
    def one_pass(self) -> OnePassScores:
        return OnePassScores(self.runs)

    @cached_property
    def figures(self) -> dict[str, Figure]:
        """The scores that apply."""
        if self.protocol != RESETS:
            scores = self.one_pass
            return {"auc": scores.auc, "dp": scores.dp, "op": scores.op, "average_overlap": scores.average_overlap}
        eao = {"eao": self.resets.eao} if self.resets.eao else {}
        return eao | {"accuracy": self.resets.accuracy, "failures": self.resets.failures}

    @cached_property
    def values(self) -> dict[str, float]:
        values = {key: figure.value for key, figure in self.figures.items()}
        if "failures" in values:
            values["failures_per_sequence"] = values["failures"] / len(self.runs)
        fps = None if self.entrant.imported else frames_per_second(self.runs)  # theirs is from other hardware
        return values | ({"fps": fps} if fps else {})

    def on(self, sequences: frozenset[str]) -> "Result":
        return replace(self, runs={name: runs for name, runs in self.runs.items() if name in sequences})


@dataclass(frozen=True, eq=False)
class Comparison:
    scope: str  # "" for a protocol's main comparison; else it names the files and the key in summary.json
    title: str
    protocol: str
    sequences: frozenset[str]
    results: list[Result]  # best first
    benchmark: str | None = None  # the public benchmark that these sequences are, if they are all of one
    annotations: Annotations = field(default_factory=dict)  # those that stand in for the workspace's

    def failures_by_tag(self, dataset: Dataset) -> dict[str, list[float]]:
        """For each tag, each tracker's failures on frames that have it."""
        frame_tags = {
            name: [dataset[name].tags(frame) or ["untagged"] for frame in range(len(dataset[name]))]
            for name in self.sequences
        }
        tags = sorted({tag for frames in frame_tags.values() for held in frames for tag in held})

        def failures(result: Result, tag: str) -> float:
            return sum(
                fmean(sum(tag in frame_tags[name][frame] for frame in run.failures) for run in runs)
                for name, runs in result.runs.items()
            )

        return {tag: [failures(result, tag) for result in self.results] for tag in tags}

    def by_sequence(self) -> dict[str, list[Result]]:
        names = sorted(self.sequences, key=str.lower)
        return {name: [result.on(frozenset([name])) for result in self.results] for name in names}

    def by_attribute(self, dataset: Dataset) -> dict[str, list[Result]]:
        """For each of OTB's attributes, the results on the sequences that have it."""
        subsets = {
            title: frozenset(name for name in self.sequences if attribute in dataset[name].tags(0))
            for attribute, title in OTB_ATTRIBUTES.items()
        }
        return {
            f"{title} ({len(names)})": [result.on(names) for result in self.results]
            for title, names in subsets.items()
            if names
        }


def compare(entrants: list[Entrant], protocol: str, dataset: Dataset) -> list[Comparison]:
    """The main comparison, on the sequences that all have, and then each other one that tells something more."""
    present = [entrant for entrant in entrants if entrant.sequences(protocol)]
    if not present:
        return []
    common = frozenset.intersection(*(entrant.sequences(protocol) for entrant in present))
    if not common:
        names = ", ".join(entrant.name for entrant in present)
        raise CommandError(f"{names} have no sequence in common: finish their evaluation, or name fewer trackers")
    benchmarks = full_benchmarks(dataset)
    annotations = _archive_annotations(present, common)
    benchmark = None if annotations else benchmarks.get(common)
    results = _ranked(present, protocol, common, annotations)
    comparisons = [Comparison("", (benchmark or "").upper(), protocol, common, results, benchmark, annotations)]

    seen = set() if annotations else {common}
    for scope, title, sequences in _scopes(dataset, benchmarks, any(entrant.ours for entrant in present)):
        able = [entrant for entrant in present if sequences <= entrant.sequences(protocol) and not entrant.annotations]
        if sequences and able and sequences not in seen:
            seen.add(sequences)
            results = _ranked(able, protocol, sequences, {})
            comparisons.append(Comparison(scope, title, protocol, sequences, results, benchmarks.get(sequences)))
    return comparisons


def _scopes(
    dataset: Dataset, benchmarks: dict[frozenset[str], str], any_tuned: bool
) -> Iterator[tuple[str, str, frozenset[str]]]:
    everything = frozenset(dataset.list())
    tuning = tuning_sequences(dataset) if any_tuned else frozenset()
    title = benchmarks.get(everything, "").upper() or "The whole workspace"
    yield "all_sequences", title, everything
    yield "without_tuning", f"{title} without the tuning sequences", everything - tuning
    for sequences, name in benchmarks.items():
        yield name, name.upper(), sequences
        yield f"{name}_without_tuning", f"{name.upper()} without the tuning sequences", sequences - tuning


def _archive_annotations(entrants: list[Entrant], sequences: frozenset[str]) -> Annotations:
    """Imported results keep their published scores, so their annotations are the ones that all are scored against."""
    chosen: Annotations = {}
    for entrant in entrants:
        for name in entrant.annotations.keys() & sequences:
            if not same_regions(chosen.setdefault(name, entrant.annotations[name]), entrant.annotations[name]):
                raise CommandError(
                    f"{entrant.name} and another import have different annotations of {name}: "
                    "name the trackers of one archive only"
                )
    return chosen


def _ranked(entrants: list[Entrant], protocol: str, sequences: frozenset[str], truth: Annotations) -> list[Result]:
    def result(entrant: Entrant) -> Result:
        runs = {name: entrant.runs[protocol][name] for name in sorted(sequences)}
        rescored = {name: [replace(run, truth=truth[name]) for run in runs[name]] for name in truth}
        return Result(entrant, protocol, runs | rescored)

    def rank(result: Result) -> tuple[float, ...]:
        values = result.values
        return -values.get("eao", 0), values.get("failures", 0), -values.get("auc", values.get("accuracy", 0))

    return sorted(map(result, entrants), key=rank)
