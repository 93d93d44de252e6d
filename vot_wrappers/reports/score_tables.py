"""The report's tables, with the notes that a reader needs to trust them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from vot_wrappers.reports.citations import CITATIONS, SOURCES, Citation
from vot_wrappers.reports.comparisons import Comparison, Result
from vot_wrappers.reports.entrants import Entrant
from vot_wrappers.reports.report import Report
from vot_wrappers.reports.wording import SYNTHETIC
from vot_wrappers.scoring import ResetScores
from vot_wrappers.scoring.anchors import AnchorScores
from vot_wrappers.scoring.columns import SCORE_COLUMNS
from vot_wrappers.scoring.tables import Cell, Column, Row, Table

_NAMES_LISTED = 5


def score_table(report: Report, comparison: Comparison) -> Table:
    protocol, keys = comparison.protocol, comparison.results[0].scores.keys
    keys += ("failures_per_sequence",) if "failures" in keys else ()
    citations = [] if protocol.is_extra else CITATIONS.get(comparison.benchmark or "", [])
    cited = [citation for citation in citations if citation.figures.keys() <= set(keys)]
    unscored = [e for e in report.entrants if not (comparison.scope or e.imported or e.sequences(protocol))]
    rows = [
        *(_result_row(result, report.synthetic) for result in comparison.results),
        *map(_unscored_row, unscored),
        *map(_cited_row, cited),
    ]
    columns = [
        Column("tracker", "Tracker"),
        Column("backbone", "Features"),
        SCORE_COLUMNS[keys[0]],
        _interval_column(keys[0]),
        *(SCORE_COLUMNS[key] for key in keys[1:]),
        Column("fps", "fps", 1, better=1),
        Column("status", "Status"),
    ]
    sources = [f"{source}: {SOURCES[source]}." for source in dict.fromkeys(citation.source for citation in cited)]
    name = "_".join(filter(None, [protocol.name, comparison.scope]))
    return Table(
        name, _title(report, comparison), _filled(columns, rows), rows, [*_notes(report, comparison), *sources]
    )


def difference_table(report: Report, comparison: Comparison) -> Table:
    rows = []
    for better, worse, differences in comparison.pairs:
        cells: dict[str, Cell] = {"tracker": better.entrant.name, "minus": worse.entrant.name}
        for key, (value, interval, is_clear) in differences.items():
            cells[key] = value
            if interval:
                low, high = (f"{end:+.{SCORE_COLUMNS[key].digits}f}" for end in interval)
                cells[f"{key}_interval"] = f"[{low}, {high}]{'*' * is_clear}"
        rows.append(Row(cells))
    columns = [Column("tracker", "Tracker"), Column("minus", "Minus")]
    for key in list(comparison.pairs[0].differences)[:3]:
        columns += [replace(SCORE_COLUMNS[key], better=0), _interval_column(key)]
    notes = [
        *([SYNTHETIC] if report.synthetic else []),
        "A starred interval is a clear difference. For any other, these sequences are too few to tell.",
        f"The trackers are {', '.join(result.label for result in comparison.results)}.",
    ]
    title = f"{comparison.protocol.title}: paired differences"
    return Table(f"{comparison.protocol.name}_differences", title, _filled(columns, rows), rows, notes)


def breakdown_table(
    report: Report, comparison: Comparison, key: str, subject: str, values: Mapping[str, Sequence[float | None]]
) -> Table:
    """One score of every tracker, with a row for each sequence, tag or attribute."""
    trackers = [Column(result.entrant.name, result.label, SCORE_COLUMNS[key].digits) for result in comparison.results]
    rows = [
        Row({f"{subject} name": name} | {column.key: value for column, value in zip(trackers, row, strict=True)})
        for name, row in values.items()
    ]
    columns = [Column(f"{subject} name", subject.capitalize()), *trackers]
    notes = [SYNTHETIC] if report.synthetic else []
    return Table(f"{key}_per_{subject}", f"{SCORE_COLUMNS[key].title} per {subject}", columns, rows, notes)


def warnings(report: Report) -> list[str]:
    """What stands between the reader and a complete, current table."""
    stale = [
        f"{entrant.name} is stale: its results {entrant.stale}, so none are shown. Evaluate it again."
        for entrant in report.entrants
        if entrant.stale
    ]
    earlier = [
        f"{entrant.name}'s runs were made by an earlier version of vot-trackers: its code and settings may differ now."
        for entrant in report.entrants
        if entrant.earlier and not entrant.stale
    ]
    incomplete = [
        f"{entrant.name} is incomplete ({protocol.title.lower()}): runs are missing or damaged on {_some(sequences)}."
        for entrant in report.entrants
        for protocol, sequences in entrant.missing.items()
        if sequences
    ]
    left_out = [f"The stack's experiment {name} has no score here, and is left out." for name in report.left_out]
    unverified = [
        f"{entrant.name} is unverified: its runs do not record all that made them, so they may be out of date."
        for entrant in report.entrants
        if entrant.unverified and not entrant.stale
    ]
    return stale + earlier + unverified + incomplete + left_out


def _interval_column(key: str) -> Column:
    return Column(f"{key}_interval", "95% interval")


def _filled(columns: list[Column], rows: list[Row]) -> list[Column]:
    return [column for column in columns if column.numeric or any(row.cells.get(column.key) for row in rows)]


def _title(report: Report, comparison: Comparison) -> str:
    count, total = len(comparison.sequences), len(report.workspace.dataset)
    extent = _counted(count, "synthetic sequence" if report.synthetic else "sequence")
    if count < total and not comparison.scope:
        extent = f"the {extent} of {total} that all trackers have"
    protocol = comparison.protocol.title
    return f"{comparison.title}: {protocol.lower()}, on {extent}" if comparison.title else f"{protocol}, on {extent}"


def _result_row(result: Result, synthetic: bool) -> Row:
    entrant, first = result.entrant, result.scores.keys[0]
    marks = {
        "synthetic": synthetic,
        "incomplete": not result.complete,
        "imported": entrant.imported,
        "earlier version": entrant.earlier,
        "unverified": entrant.unverified,
    }
    status = ", ".join(mark for mark, applies in marks.items() if applies)
    cells: dict[str, Cell] = {"tracker": entrant.name, "backbone": entrant.backbone, "status": status, **result.values}
    if first in result.figures and (interval := result.figures[first].interval):
        cells[f"{first}_interval"] = "{:.3f} to {:.3f}".format(*interval)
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
    scores = comparison.results[0].scores
    if isinstance(scores, ResetScores | AnchorScores):
        why = scores.why_no_eao
        yield f"No EAO ({why})." if why else "EAO is over lengths of {} to {} frames.".format(*scores.window or ())
    if isinstance(scores, ResetScores) and evaluated:
        repetitions = comparison.protocol.experiment.repetitions
        yield f"The experiment here has {_counted(repetitions, 'repetition')} of each sequence."
    if comparison.annotations and evaluated:
        yield (
            "All are scored against the imported annotations, which differ from the workspace's. The trackers "
            "evaluated here were started and reset by the workspace's, so the comparison is approximate."
        )
    tuned = comparison.sequences & report.subsets.tuning
    if tuned and (ours := [result.entrant.name for result in evaluated if result.entrant.ours]):
        share = "all" if tuned == comparison.sequences else len(tuned)
        yield f"The default settings of {_some(ours)} were tuned on {share} of these sequences."


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def _some(names: list[str]) -> str:
    more = f" and {len(names) - _NAMES_LISTED} more" if len(names) > _NAMES_LISTED else ""
    return ", ".join(names[:_NAMES_LISTED]) + more
