"""All that a report says about a workspace, before it is laid out."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from vot.workspace import Workspace

from vot_wrappers.datasets import synthetic
from vot_wrappers.reports.comparisons import Comparison, Result, compare
from vot_wrappers.reports.entrants import Entrant, read_entrants
from vot_wrappers.reports.subsets import Subsets
from vot_wrappers.scoring.protocols import Protocol, protocols_of
from vot_wrappers.workspaces.record import benchmark_of, dataset_kind

_PROMISED_KEYS = ("eao", "accuracy", "failures", "auc", "dp", "fps")


@dataclass(frozen=True)
class Report:
    workspace: Workspace
    synthetic: bool
    subsets: Subsets
    entrants: list[Entrant]
    comparisons: dict[Protocol, list[Comparison]]  # the main one first
    left_out: list[str]  # the stack's experiments that have no score here


def read_report(workspace: Workspace, names: Collection[str]) -> Report:
    benchmark = benchmark_of(workspace.directory)
    protocols, left_out = protocols_of(workspace.stack, benchmark.scoring if benchmark else "otb")
    entrants, subsets = read_entrants(workspace, protocols, names), Subsets.of(workspace.dataset)
    comparisons = {each: found for each in protocols if (found := compare(entrants, each, workspace.dataset, subsets))}
    is_synthetic = dataset_kind(workspace.directory) == synthetic.ORIGIN
    return Report(workspace, is_synthetic, subsets, entrants, comparisons, left_out)


def summary(report: Report) -> dict[str, dict[str, Any]]:
    """The content of summary.json: each tracker's scores in the main comparisons, and under a key in the others."""
    entries: dict[str, dict[str, Any]] = {
        entrant.name: dict.fromkeys(_PROMISED_KEYS)
        | {
            "backbone": entrant.backbone or None,
            "complete": not (entrant.stale or any(entrant.missing.values())),
            "stale": bool(entrant.stale),
            "earlier_version": entrant.earlier,
            "imported": entrant.imported,
            "synthetic": report.synthetic,
        }
        for entrant in report.entrants
    }

    def entry_for(comparison: Comparison, result: Result) -> dict[str, Any]:
        entry = entries[result.entrant.name]
        for key in filter(None, [comparison.protocol.is_extra and comparison.protocol.name, comparison.scope]):
            entry = entry.setdefault(str(key), {})
        return entry

    for main, *others in report.comparisons.values():
        for comparison in (main, *others):
            for result in comparison.results:
                _add_scores(entry_for(comparison, result), result)
        for better, worse, differences in main.pairs:
            over = entry_for(main, better).setdefault("differences", {}).setdefault(worse.entrant.name, {})
            over |= {key: each.plain() for key, each in differences.items()}
    return entries


def _add_scores(entry: dict[str, Any], result: Result) -> None:
    entry.update({key: value for key, value in result.values.items() if entry.get(key) is None})
    entry["intervals"] = {key: figure.interval for key, figure in result.figures.items()} | entry.get("intervals", {})
    entry["sequences" if "eao" in result.scores.keys else "one_pass_sequences"] = list(result.scores.sequences)
