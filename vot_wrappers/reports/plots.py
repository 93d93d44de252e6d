"""The report's plots, each drawn once and kept as PDF for a paper and as SVG for the page."""

import io
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import cycle
from typing import Any, NamedTuple

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.lines import Line2D

from vot_wrappers.reports.comparisons import Result
from vot_wrappers.scoring import ResetScores
from vot_wrappers.scoring.anchors import AnchorScores
from vot_wrappers.scoring.columns import SCORE_COLUMNS

# Okabe and Ito's colours, which stay apart for colour-blind readers; markers and dashes do the same in print.
_COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#222222", "#8C6D31", "#7F7F7F"]
_MARKERS = "osD^vP*X"
_DASHES = ["-", "--", "-.", ":"]
_SIZE = (4.8, 3.6)  # inches
_RC: Any = {
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#888888",
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#e8e8e8",
    "legend.fontsize": 8,
    "legend.edgecolor": "#dddddd",
    "lines.linewidth": 1.7,
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
    "text.parse_math": False,  # a $ in a name is text
}


class _Kind(NamedTuple):
    title: str
    x: str
    y: str
    end: float  # of the horizontal axis
    keys: tuple[str, ...]  # the legend shows the first of these scores that the protocol has


_CURVES = {
    "success": _Kind("Success", "Overlap threshold", "Success rate", 1, ("auc", "average_overlap")),
    "precision": _Kind("Precision", "Location error threshold in pixels", "Precision", 50, ("precision", "dp")),
    "normalised_precision": _Kind(
        "Normalised precision", "Location error over the target's size", "Precision", 0.5, ("normalised_precision",)
    ),
    "precision_recall": _Kind("Precision and recall", "Recall", "Precision", 1, ("f_score",)),
    "quality": _Kind("Quality", "Overlap threshold", "Success rate", 1, ("quality",)),
}


@dataclass(frozen=True)
class Plot:
    name: str  # of its file
    title: str
    pdf: bytes
    svg: bytes
    wide: bool


class Plotter:
    """Gives each tracker one look in all plots, and each plot of synthetic data its mark."""

    def __init__(self, names: Iterable[str], synthetic: bool) -> None:
        looks = zip(cycle(_COLOURS), cycle(_MARKERS), cycle(_DASHES))
        self._looks = dict(zip(names, looks, strict=False))
        self._synthetic = synthetic

    def accuracy_robustness(self, results: list[Result]) -> Plot:
        def draw(axes: Axes) -> None:
            points = [self._point(axes, r, _restarted(r).survival, r.values["accuracy"]) for r in results]
            axes.margins(0.25)
            (left, right), (bottom, top) = axes.get_xlim(), axes.get_ylim()
            axes.set_xlim(max(0, min(left, right - 0.1)), min(1.005, right))
            axes.set_ylim(max(0, bottom - 0.03), min(1, top + 0.03))
            scores = results[0].scores
            meaning = f"chance of {scores.sensitivity:g}" if isinstance(scores, ResetScores) else "share of"
            axes.set(xlabel=f"Robustness: {meaning} frames without a failure", ylabel="Accuracy")
            axes.legend(points, [result.label for result in results])

        return self._plot("accuracy_robustness", "Accuracy and robustness", draw)

    def eao_curves(self, results: list[Result]) -> Plot:
        def draw(axes: Axes) -> None:
            curves = [(result, _restarted(result).eao_curve) for result in results]
            lines = [self._line(axes, result, np.arange(len(curve)) + 1, curve) for result, curve in curves]
            if window := _restarted(results[0]).window:
                axes.axvspan(*window, color="#0072B2", alpha=0.07, linewidth=0)
            axes.set(xlabel="Sequence length in frames (EAO is the mean over the band)", ylabel="Expected overlap")
            axes.set(xlim=(1, max(len(curves[0][1]), 2)), ylim=(0, 1))
            axes.legend(lines, [_scored_label(result, "eao") for result in results])

        return self._plot("eao_curves", "Expected overlap", draw)

    def eao_ranking(self, results: list[Result]) -> Plot:
        def draw(axes: Axes) -> None:
            for row, result in enumerate(results):
                eao = result.figures["eao"]
                if interval := eao.interval:
                    axes.hlines(row, *interval, color=self._colour(result), alpha=0.35, linewidth=4)
                self._point(axes, result, eao.value, row)
                axes.annotate(f"{eao.value:.3f}", (eao.value, row), (0, 7), textcoords="offset points", ha="center")
            _label_rows(axes, [result.label for result in results])
            axes.set(xlabel="EAO, with its 95% interval over sequences", xlim=(0, None))

        return self._plot("eao_ranking", "EAO ranking", draw, _rows_size(len(results)))

    def speed(self, timed: list[Result]) -> Plot:
        results = sorted(timed, key=lambda result: -result.values["fps"])

        def draw(axes: Axes) -> None:
            colours = [self._colour(result) for result in results]
            rates = [result.values["fps"] for result in results]
            bars = axes.barh(range(len(results)), rates, height=min(0.6, 0.12 * len(results)), color=colours)
            axes.bar_label(bars, fmt="%.1f", padding=3)
            axes.margins(x=0.15)
            _label_rows(axes, [result.label for result in results])
            axes.set_xlabel("Frames a second, with decoding and TraX")

        return self._plot("speed", "Speed", draw, _rows_size(len(results)))

    def failures(self, results: list[Result], subject: str, counts: dict[str, list[float]]) -> Plot:
        """A grid with a row for each sequence or tag, which stays legible with sixty rows and a dozen trackers."""

        def draw(axes: Axes) -> None:
            grid = np.array(list(counts.values()))
            worst = max(grid.max(), 3)
            axes.pcolormesh(grid, cmap="OrRd", vmin=0, vmax=worst, edgecolors="white", linewidth=1)
            for (row, column), count in np.ndenumerate(grid):
                colour = "white" if count > 0.6 * worst else "#222222" if count else "#aaaaaa"
                axes.text(column + 0.5, row + 0.5, f"{round(count, 1):g}", color=colour, ha="center", va="center")
            axes.xaxis.tick_top()
            axes.set_xticks(np.arange(len(results)) + 0.5, labels, rotation=30, ha="left", rotation_mode="anchor")
            axes.set_yticks(np.arange(len(counts)) + 0.5, list(counts))
            axes.invert_yaxis()
            axes.tick_params(length=0)
            axes.spines[:].set_visible(False)
            axes.grid(False)

        labels = [result.label for result in results]
        size = (max(_SIZE[0], 1.5 + 0.4 * len(labels)), 0.9 + 0.04 * max(map(len, labels)) + 0.22 * len(counts))
        return self._plot(f"failures_per_{subject}", f"Failures per {subject}", draw, size)

    def curves(self, name: str, results: list[Result]) -> Plot:
        title = f"{_CURVES[name].title} [{SCORE_COLUMNS[_legend_key(name, results[0])].title}]"
        return self._plot(name, title, lambda axes: self._curves(axes, name, results))

    def by_attribute(self, name: str, subsets: dict[str, list[Result]]) -> Plot:
        with matplotlib.rc_context(_RC):
            rows = math.ceil(len(subsets) / 3)
            figure = Figure((11, 3 * rows), layout=ConstrainedLayoutEngine(hspace=0.08))
            for place, (title, results) in enumerate(subsets.items(), start=1):
                self._curves(figure.add_subplot(rows, 3, place, title=title), name, results)
            return self._saved(figure, f"{name}_per_attribute", f"{_CURVES[name].title} per attribute")

    def _curves(self, axes: Axes, name: str, results: list[Result]) -> None:
        key, kind = _legend_key(name, results[0]), _CURVES[name]
        ranked = sorted(results, key=lambda result: -result.values[key])
        lines = [self._line(axes, result, *result.scores.curves[name]) for result in ranked]
        axes.set(xlabel=kind.x, ylabel=kind.y, xlim=(0, kind.end), ylim=(0, 1.02))
        axes.legend(lines, [_scored_label(result, key) for result in ranked])

    def _colour(self, result: Result) -> str:
        return self._looks[result.entrant.name][0]

    def _point(self, axes: Axes, result: Result, x: float, y: float) -> Line2D:
        colour, marker, _ = self._looks[result.entrant.name]
        return axes.plot(x, y, color=colour, marker=marker, markersize=7, linestyle="", clip_on=False)[0]

    def _line(self, axes: Axes, result: Result, x: Any, y: Any) -> Line2D:
        colour, _, dashes = self._looks[result.entrant.name]
        return axes.plot(x, y, color=colour, linestyle=dashes)[0]

    def _plot(self, name: str, title: str, draw: Callable[[Axes], None], size: tuple[float, float] = _SIZE) -> Plot:
        with matplotlib.rc_context(_RC):
            figure = Figure(size, layout="constrained")
            draw(figure.add_subplot(title=title))
            return self._saved(figure, name, title)

    def _saved(self, figure: Figure, name: str, title: str) -> Plot:
        if self._synthetic:
            figure.supxlabel("Synthetic sequences", x=0.99, ha="right", fontsize=8, color="#b45309")
        pdf, svg = io.BytesIO(), io.BytesIO()
        figure.savefig(pdf, format="pdf")
        figure.savefig(svg, format="svg")
        return Plot(name, title, pdf.getvalue(), svg.getvalue(), wide=figure.get_figwidth() > 1.5 * _SIZE[0])


def _restarted(result: Result) -> ResetScores | AnchorScores:
    assert isinstance(result.scores, ResetScores | AnchorScores)
    return result.scores


def _legend_key(curve: str, result: Result) -> str:
    return next(key for key in _CURVES[curve].keys if key in result.values)


def _scored_label(result: Result, key: str) -> str:
    return f"{result.label} [{result.values[key]:.3f}]" if key in result.values else result.label


def _rows_size(rows: int) -> tuple[float, float]:
    return _SIZE[0], max(_SIZE[1], 0.8 + 0.33 * rows)


def _label_rows(axes: Axes, labels: list[str]) -> None:
    axes.set_yticks(range(len(labels)), labels)
    axes.set_ylim(len(labels) - 0.4, -0.7)
    axes.tick_params(axis="y", length=0)
    axes.grid(False, axis="y")
