"""A benchmark's scores: first as plain data, which is its JSON file, and from that as text."""

from itertools import combinations
from typing import Any

from vot_wrappers.scoring import Difference, Figure, OnePassScores, ResetScores, Runs, frames_per_second

Summary = dict[str, Any]

# Each score's heading and decimal places.
COLUMNS = {
    "accuracy": ("A", 3),
    "failures": ("Failures", 1),
    "eao": ("EAO", 3),
    "auc": ("AUC", 3),
    "dp": ("DP", 3),
    "op": ("OP", 3),
}


def summarise(results: dict[str, Runs], resets: bool) -> Summary:
    figures = {label: _figures(runs, resets) for label, runs in results.items()}
    return {
        "trackers": {
            label: {
                **{key: _plain(figure) for key, figure in figures[label].items()},
                "fps": frames_per_second(runs),
                "sequences": {name: _of_sequence({name: repeats}, resets) for name, repeats in runs.items()},
            }
            for label, runs in results.items()
        },
        "differences": [
            {"tracker": later, "minus": earlier}
            | {key: _plain(figure.minus(figures[earlier][key])) for key, figure in figures[later].items()}
            for earlier, later in combinations(results, 2)
        ],
        "why_no_eao": ResetScores(next(iter(results.values()))).why_no_eao if resets else None,
    }


def format_scores(summary: Summary) -> str:
    entries = summary["trackers"]
    keys = _keys(next(iter(entries.values())))
    rows = [
        [label, *(_cell(entry[key], key) for key in keys), f"{entry['fps']:.1f}" if entry["fps"] else "-"]
        for label, entry in entries.items()
    ]
    note = f"\nNo EAO, {summary['why_no_eao']}." if summary["why_no_eao"] else ""
    return _table(["Tracker", *(COLUMNS[key][0] for key in keys), "fps"], rows) + note


def format_differences(summary: Summary) -> str:
    keys = _keys(summary["differences"][0])
    rows = [
        [f"{pair['tracker']} - {pair['minus']}", *(_cell(pair[key], key, sign="+") for key in keys)]
        for pair in summary["differences"]
    ]
    table = _table(["Paired difference", *(COLUMNS[key][0] for key in keys)], rows)
    return f"{table}\n* marks a clear difference. For any other, these sequences are too few to tell."


def format_sequences(summary: Summary) -> str:
    entries = summary["trackers"]
    sequences = next(iter(entries.values()))["sequences"]
    keys = _keys(next(iter(sequences.values())))
    rows = []
    for name in sequences:
        for label, entry in entries.items():
            scores = entry["sequences"][name]
            frames = " | ".join(" ".join(map(str, run)) or "-" for run in scores.get("failure_frames", []))
            rows.append([name, label, *(f"{scores[key]:.{COLUMNS[key][1]}f}" for key in keys), frames])
    last = "Failure frames of each run" if "failures" in keys else ""
    return _table(["Sequence", "Tracker", *(COLUMNS[key][0] for key in keys), last], rows)


def _figures(runs: Runs, resets: bool) -> dict[str, Figure]:
    if not resets:
        one_pass = OnePassScores(runs)
        return {"auc": one_pass.auc, "dp": one_pass.dp, "op": one_pass.op}
    scores = ResetScores(runs)
    return {"accuracy": scores.accuracy, "failures": scores.failures} | ({"eao": scores.eao} if scores.eao else {})


def _of_sequence(runs: Runs, resets: bool) -> Summary:
    (repeats,) = runs.values()
    scores: Summary = {key: figure.value for key, figure in _figures(runs, resets).items() if key != "eao"}
    if resets:
        scores["failure_frames"] = [[frame + 1 for frame in run.failures] for run in repeats]  # as the files count
    return scores | {"fps": frames_per_second(runs)}


def _plain(figure: Figure | Difference) -> Summary:
    plain = {"value": figure.value, "interval": figure.interval}
    return plain | {"clear": figure.is_clear} if isinstance(figure, Difference) else plain


def _keys(scores: Summary) -> list[str]:
    return [key for key in COLUMNS if key in scores]


def _cell(score: Summary, key: str, sign: str = "") -> str:
    style = f"{sign}.{COLUMNS[key][1]}f"
    interval = " [{:{style}}, {:{style}}]".format(*score["interval"], style=style) if score["interval"] else ""
    return f"{score['value']:{style}}{interval}{'*' if score.get('clear') else ''}"


def _table(header: list[str], rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in [header, *rows])
