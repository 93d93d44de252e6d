"""A benchmark's summary as tables."""

from collections.abc import Iterator

from vot_wrappers.benchmark.summary import Summary
from vot_wrappers.scoring.columns import SCORE_COLUMNS
from vot_wrappers.scoring.tables import Column, Row, Table

# The scores of each table. A summary has those of its protocol and its benchmark.
_SCORES = {
    "With resets": "accuracy failures eao",
    "With a prompt after every ten wrong frames": "prompts quality",
    "Without resets": "auc dp op precision normalised_precision average_overlap sr50 sr75 mean_overlap",
    "Knowing when it is lost": "lost_when_wrong lost_when_right roc_area quality",
    "On the sequences that have masks": "j f",
}
_FRAME_LISTS = {"failure_frames": "Failure frames of each run", "prompt_frames": "Prompted frames of each run"}
_TRACKER = Column("tracker", "Tracker")


def comparison_tables(summary: Summary) -> Iterator[Table]:
    """Each group of scores, and its paired differences. The first also has the features and the speed."""
    entries, pairs = summary["trackers"], summary["differences"]
    for number, (title, scores) in enumerate(_groups(summary).items()):
        columns = [Column(score.key, score.title) for score in scores]
        rows = [Row({**entry, "tracker": label, **_cells(entry, scores)}) for label, entry in entries.items()]
        if number == 0:
            described = [_TRACKER, Column("backbone", "Features"), *columns, Column("fps", "fps", 1)]
            yield Table("", title, described, rows, _notes(summary))
        else:
            yield Table("", title, [_TRACKER, *columns], rows)
        if pairs:
            rows = [Row({"tracker": f"{p['tracker']} - {p['minus']}", **_cells(p, scores, sign="+")}) for p in pairs]
            note = "marks a clear difference. For any other, these sequences are too few to tell."
            yield Table("", f"{title}: paired differences", [_TRACKER, *columns], rows, [note])


def sequence_table(summary: Summary) -> Table:
    entries = summary["trackers"]
    rows = [
        {"sequence": name, "tracker": label} | entry["sequences"][name]
        for name in next(iter(entries.values()))["sequences"]
        for label, entry in entries.items()
    ]
    scores = [score for group in _groups(summary).values() for score in group if score.key != "eao"]
    lists = [Column(key, title) for key, title in _FRAME_LISTS.items() if key in rows[0]]
    for row in rows:
        row |= {each.key: " | ".join(" ".join(map(str, run)) or "-" for run in row[each.key]) for each in lists}
    return Table("", "By sequence", [Column("sequence", "Sequence"), _TRACKER, *scores, *lists], list(map(Row, rows)))


def _groups(summary: Summary) -> dict[str, list[Column]]:
    entry = next(iter(summary["trackers"].values()))
    groups = {title: [SCORE_COLUMNS[key] for key in keys.split() if key in entry] for title, keys in _SCORES.items()}
    return {title: scores for title, scores in groups.items() if any(score.key != "quality" for score in scores)}


def _notes(summary: Summary) -> list[str]:
    jobs, cores = (summary["conditions"][key] for key in ("jobs", "cores"))
    sharing = "one job" if jobs == 1 else f"each of {jobs} jobs that ran at once"
    no_eao = [f"No EAO, {summary['why_no_eao']}."] if summary["why_no_eao"] else []
    return [f"fps is that of {sharing}, on {cores} core{'s' * (cores > 1)}.", *no_eao]


def _cells(entry: Summary, scores: list[Column], sign: str = "") -> dict[str, str]:
    return {score.key: _cell(entry[score.key], f"{sign}.{score.digits}f") for score in scores}


def _cell(score: Summary | None, style: str) -> str:
    if score is None:
        return "-"
    interval = " [{:{style}}, {:{style}}]".format(*score["interval"], style=style) if score["interval"] else ""
    return f"{score['value']:{style}}{interval}{'*' if score.get('clear') else ''}"
