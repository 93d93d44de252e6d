"""All that a report says about a workspace, before it is laid out."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from vot.workspace import Workspace

from vot_wrappers.datasets import synthetic
from vot_wrappers.reports.comparisons import Comparison, Result, compare
from vot_wrappers.reports.entrants import Entrant, experiments_of, read_entrants
from vot_wrappers.results.names import RESETS
from vot_wrappers.workspaces.record import dataset_kind

_PROMISED_KEYS = ("eao", "accuracy", "failures", "auc", "dp", "fps")


@dataclass(frozen=True)
class Report:
    workspace: Workspace
    synthetic: bool
    entrants: list[Entrant]
    comparisons: dict[str, list[Comparison]]  # by protocol, the main one first


def read_report(workspace: Workspace, names: Collection[str]) -> Report:
    entrants = read_entrants(workspace, names)
    comparisons = {protocol: compare(entrants, protocol, workspace.dataset) for protocol in experiments_of(workspace)}
    is_synthetic = dataset_kind(workspace.directory) == synthetic.ORIGIN
    return Report(workspace, is_synthetic, entrants, {key: found for key, found in comparisons.items() if found})


def summary(report: Report) -> dict[str, dict[str, Any]]:
    """The content of summary.json: each tracker's scores in the main comparisons, and under its scope in the others."""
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
    for comparisons in report.comparisons.values():
        for comparison in comparisons:
            for result in comparison.results:
                entry = entries[result.entrant.name]
                _add_scores(entry.setdefault(comparison.scope, {}) if comparison.scope else entry, result)
    return entries


def _add_scores(entry: dict[str, Any], result: Result) -> None:
    entry.update({key: value for key, value in result.values.items() if entry.get(key) is None})
    entry.setdefault("intervals", {}).update({key: figure.interval for key, figure in result.figures.items()})
    entry["sequences" if result.protocol == RESETS else "one_pass_sequences"] = list(result.runs)
