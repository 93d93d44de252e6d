"""Which trackers are compared on which sequences. Within a comparison, all have the same frames and annotations."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations, pairwise
from typing import Any, NamedTuple

from vot.dataset import Dataset

from vot_wrappers.errors import CommandError
from vot_wrappers.reports.entrants import Entrant
from vot_wrappers.reports.subsets import Subsets
from vot_wrappers.results.imported import Annotations, same_regions
from vot_wrappers.scoring import Difference, Figure
from vot_wrappers.scoring.protocols import Protocol
from vot_wrappers.scoring.scores import Scores

_MOST_IN_ALL_PAIRS = 6  # trackers. Of more, each is set against the next in rank


@dataclass(frozen=True, eq=False)
class Result:
    """One tracker's part in a comparison."""

    entrant: Entrant
    protocol: Protocol
    scores: Scores[Any]

    @property
    def complete(self) -> bool:
        return not self.entrant.missing.get(self.protocol)

    @property
    def label(self) -> str:
        return self.entrant.legend if self.complete else f"{self.entrant.legend}, incomplete"

    @cached_property
    def figures(self) -> dict[str, Figure]:
        return self.scores.figures

    @cached_property
    def values(self) -> dict[str, float]:
        values = {key: figure.value for key, figure in self.figures.items()}
        if "failures" in values:
            values["failures_per_sequence"] = values["failures"] / len(self.scores.sequences)
        fps = None if self.entrant.imported else self.scores.fps  # theirs is from other hardware
        return values | ({"fps": fps} if fps else {})

    def on(self, sequences: Collection[str]) -> "Result":
        return replace(self, scores=self.scores.on(sequences))


class Pair(NamedTuple):
    better: Result
    worse: Result
    differences: dict[str, Difference]


@dataclass(frozen=True, eq=False)
class Comparison:
    scope: str  # "" for a protocol's main comparison; else it names the files and the key in summary.json
    title: str
    protocol: Protocol
    sequences: frozenset[str]
    results: list[Result]  # best first
    benchmark: str | None = None  # the public benchmark that these sequences are, if they are all of one
    annotations: Annotations = field(default_factory=dict)  # those that stand in for the workspace's

    @cached_property
    def pairs(self) -> list[Pair]:
        few = len(self.results) <= _MOST_IN_ALL_PAIRS
        return [
            Pair(a, b, {key: figure.minus(b.figures[key]) for key, figure in a.figures.items() if key in b.figures})
            for a, b in (combinations(self.results, 2) if few else pairwise(self.results))
        ]

    def by_sequence(self) -> dict[str, list[Result]]:
        return self.by_subset({name: frozenset([name]) for name in sorted(self.sequences, key=str.lower)})

    def by_subset(self, subsets: dict[str, frozenset[str]]) -> dict[str, list[Result]]:
        return {title: [result.on(names) for result in self.results] for title, names in subsets.items()}


def compare(entrants: list[Entrant], protocol: Protocol, dataset: Dataset, subsets: Subsets) -> list[Comparison]:
    """The main comparison, on the sequences that all have, and then each other one that tells something more."""
    present = [entrant for entrant in entrants if entrant.sequences(protocol)]
    if not present:
        return []
    common = frozenset.intersection(*(entrant.sequences(protocol) for entrant in present))
    if not common:
        names = ", ".join(entrant.name for entrant in present)
        raise CommandError(f"{names} have no sequence in common: finish their evaluation, or name fewer trackers")
    annotations = _archive_annotations(present, common)
    benchmark = None if annotations else subsets.benchmarks.get(common)
    results = [Result(entrant, protocol, entrant.scores[protocol].on(common)) for entrant in present]
    for name, truth in annotations.items():
        for result in results:
            result.scores.add(name, [replace(run, truth=truth) for run in result.entrant.read(protocol, dataset[name])])
    main = Comparison("", (benchmark or "").upper(), protocol, common, _ranked(results), benchmark, annotations)

    comparisons, seen = [main], set() if annotations else {common}
    for scope, title, sequences in _scopes(dataset, subsets, any(entrant.ours for entrant in present)):
        able = [entrant for entrant in present if sequences <= entrant.sequences(protocol) and not entrant.annotations]
        if sequences and able and sequences not in seen:
            seen.add(sequences)
            results = _ranked([Result(entrant, protocol, entrant.scores[protocol].on(sequences)) for entrant in able])
            comparisons.append(
                Comparison(scope, title, protocol, sequences, results, subsets.benchmarks.get(sequences))
            )
    return comparisons


def _scopes(dataset: Dataset, subsets: Subsets, any_tuned: bool) -> Iterator[tuple[str, str, frozenset[str]]]:
    everything = frozenset(dataset.list())
    tuning = subsets.tuning if any_tuned else frozenset()
    title = subsets.benchmarks.get(everything, "").upper() or "The whole workspace"
    yield "all_sequences", title, everything
    yield "without_tuning", f"{title} without the tuning sequences", everything - tuning
    for sequences, name in subsets.benchmarks.items():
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


def _ranked(results: list[Result]) -> list[Result]:
    def rank(result: Result) -> list[float]:
        values = result.values
        first = [-values.get("eao", 0), values.get("failures", 0)]
        return first + [-values.get(key, 0) for key in result.scores.keys]

    return sorted(results, key=rank)
