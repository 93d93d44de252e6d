"""The report's tables, with the notes that a reader needs to trust them."""

from collections.abc import Iterator

from vot_wrappers.reports.citations import CITATIONS, SOURCES, Citation
from vot_wrappers.reports.comparisons import Comparison, Result
from vot_wrappers.reports.entrants import Entrant, experiments_of
from vot_wrappers.reports.report import Report
from vot_wrappers.reports.subsets import tuning_sequences
from vot_wrappers.results.names import ONE_PASS, RESETS
from vot_wrappers.scoring.tables import Cell, Column, Row, Table

PROTOCOL_TITLES = {RESETS: "With resets", ONE_PASS: "One pass"}
SYNTHETIC = "Synthetic sequences: these figures say nothing about real video."

_FILE_NAMES = {RESETS: "resets", ONE_PASS: "one_pass"}
_SCORES = {
    RESETS: [
        Column("eao", "EAO", 3, better=1),
        Column("eao_interval", "95% interval"),
        Column("accuracy", "Accuracy", 3, better=1),
        Column("failures", "Failures", 1, better=-1),
        Column("failures_per_sequence", "Failures/seq", 2, better=-1),
    ],
    ONE_PASS: [
        Column("auc", "AUC", 3, better=1),
        Column("auc_interval", "95% interval"),
        Column("dp", "DP@20", 3, better=1),
        Column("op", "OP@0.5", 3, better=1),
        Column("average_overlap", "Overlap", 3, better=1),
    ],
}
_NAMES_LISTED = 5


def score_table(report: Report, comparison: Comparison) -> Table:
    protocol, scores = comparison.protocol, _SCORES[comparison.protocol]
    keys = {column.key for column in scores}
    cited = [citation for citation in CITATIONS.get(comparison.benchmark or "", []) if keys & citation.figures.keys()]
    unscored = [e for e in report.entrants if not (comparison.scope or e.imported or e.sequences(protocol))]
    rows = [
        *(_result_row(result, report.synthetic) for result in comparison.results),
        *map(_unscored_row, unscored),
        *map(_cited_row, cited),
    ]
    columns = [
        Column("tracker", "Tracker"),
        Column("backbone", "Backbone"),
        *scores,
        Column("fps", "fps", 1, better=1),
        Column("status", "Status"),
    ]
    filled = [column for column in columns if column.numeric or any(row.cells.get(column.key) for row in rows)]
    sources = [f"{source}: {SOURCES[source]}." for source in dict.fromkeys(citation.source for citation in cited)]
    name = "_".join(filter(None, [_FILE_NAMES[protocol], comparison.scope]))
    return Table(name, _title(report, comparison), filled, rows, [*_notes(report, comparison), *sources])


def breakdown_table(
    report: Report, comparison: Comparison, score: str, subject: str, values: dict[str, list[float]]
) -> Table:
    """One score of every tracker, with a row for each sequence, tag or attribute."""
    trackers = [Column(result.label, result.label, 1 if score == "Failures" else 3) for result in comparison.results]
    rows = [
        Row({f"{subject} name": key} | {column.key: value for column, value in zip(trackers, row, strict=True)})
        for key, row in values.items()
    ]
    columns = [Column(f"{subject} name", subject.capitalize()), *trackers]
    notes = [SYNTHETIC] if report.synthetic else []
    return Table(f"{score.lower()}_per_{subject}", f"{score} per {subject}", columns, rows, notes)


def warnings(report: Report) -> list[str]:
    """What stands between the reader and a complete, current table."""
    stale = [
        f"{entrant.name} is stale: its results {entrant.stale}, so none are shown. Evaluate it again."
        for entrant in report.entrants
        if entrant.stale
    ]
    incomplete = [
        f"{entrant.name} is incomplete ({PROTOCOL_TITLES[protocol].lower()}): runs are missing or damaged on "
        f"{_some(sequences)}."
        for entrant in report.entrants
        for protocol, sequences in entrant.missing.items()
        if sequences
    ]
    earlier = [
        f"{entrant.name}'s runs were made by an earlier version of vot-trackers: its code and settings may differ now."
        for entrant in report.entrants
        if entrant.earlier and not entrant.stale
    ]
    return stale + earlier + incomplete


def _title(report: Report, comparison: Comparison) -> str:
    count, total = len(comparison.sequences), len(report.workspace.dataset)
    extent = _counted(count, "synthetic sequence" if report.synthetic else "sequence")
    if count < total and not comparison.scope:
        extent = f"the {extent} of {total} that all trackers have"
    protocol = PROTOCOL_TITLES[comparison.protocol]
    return f"{comparison.title}: {protocol.lower()}, on {extent}" if comparison.title else f"{protocol}, on {extent}"


def _result_row(result: Result, synthetic: bool) -> Row:
    marks = {"synthetic": synthetic, "incomplete": not result.complete, "imported": result.entrant.imported}
    marks["earlier version"] = result.entrant.earlier
    cells: dict[str, Cell] = {
        "tracker": result.entrant.name,
        "backbone": result.entrant.backbone,
        "status": ", ".join(mark for mark, applies in marks.items() if applies),
        **result.values,
    }
    for key in result.figures.keys() & {"eao", "auc"}:
        if interval := result.figures[key].interval:
            cells[f"{key}_interval"] = "{:.3f} to {:.3f}".format(*interval)
    return Row(cells, ranked=result.complete)


def _unscored_row(entrant: Entrant) -> Row:
    status = "stale" if entrant.stale else "incomplete: not run"
    return Row({"tracker": entrant.name, "backbone": entrant.backbone, "status": status}, ranked=False)


def _cited_row(citation: Citation) -> Row:
    status = f"cited: {citation.source}"
    cells: dict[str, Cell] = {"tracker": citation.tracker, "backbone": citation.backbone, "status": status}
    return Row(cells | citation.figures, ranked=False)


def _notes(report: Report, comparison: Comparison) -> Iterator[str]:
    if report.synthetic:
        yield SYNTHETIC
    evaluated = [result for result in comparison.results if not result.entrant.imported]
    if comparison.protocol == RESETS:
        if why := comparison.results[0].resets.why_no_eao:
            yield f"No EAO ({why})."
        if evaluated:
            repetitions = experiments_of(report.workspace)[RESETS].repetitions
            yield f"The experiment here has {_counted(repetitions, 'repetition')} of each sequence."
    if comparison.annotations and evaluated:
        yield (
            "All are scored against the imported annotations, which differ from the workspace's. The trackers "
            "evaluated here were started and reset by the workspace's, so the comparison is approximate."
        )
    tuned = comparison.sequences & tuning_sequences(report.workspace.dataset)
    if tuned and (ours := [result.entrant.name for result in evaluated if result.entrant.ours]):
        share = "all" if tuned == comparison.sequences else len(tuned)
        yield f"The default settings of {_some(ours)} were tuned on {share} of these sequences."


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def _some(names: list[str]) -> str:
    more = f" and {len(names) - _NAMES_LISTED} more" if len(names) > _NAMES_LISTED else ""
    return ", ".join(names[:_NAMES_LISTED]) + more
