"""What the report shows for each protocol: its tables, plots and failure strips."""

from dataclasses import dataclass, field, replace
from statistics import fmean

from vot.dataset import Dataset

from vot_wrappers.reports.comparisons import Comparison
from vot_wrappers.reports.plots import Plot, Plotter
from vot_wrappers.reports.report import Report
from vot_wrappers.reports.score_tables import breakdown_table, difference_table, score_table
from vot_wrappers.reports.strips import Strips, failure_strips
from vot_wrappers.reports.wording import ABOUT
from vot_wrappers.scoring import ResetScores
from vot_wrappers.scoring.anchors import AnchorScores
from vot_wrappers.scoring.tables import Table


@dataclass
class Section:
    name: str
    title: str
    about: str
    tables: list[Table]
    plots: list[Plot] = field(default_factory=list)
    breakdowns: list[Table] = field(default_factory=list)  # the numbers behind some of the plots
    strips: dict[str, Strips] = field(default_factory=dict)  # by tracker


def build_sections(report: Report) -> list[Section]:
    plotter = Plotter((entrant.name for entrant in report.entrants), report.synthetic)
    sections: list[Section] = []
    for protocol, (main, *others) in report.comparisons.items():
        differences = [difference_table(report, main)] if main.pairs else []
        tables = [score_table(report, main), *differences, *(score_table(report, each) for each in others)]
        scores = main.results[0].scores
        section = Section(protocol.name, protocol.title, ABOUT[type(scores)], tables)
        if isinstance(scores, ResetScores | AnchorScores):
            section.plots += [plotter.eao_ranking(main.results)] if "eao" in main.results[0].values else []
            section.plots += [plotter.eao_curves(main.results), plotter.accuracy_robustness(main.results)]
        section.plots += [plotter.curves(name, main.results) for name in scores.curves]
        if not sections and (timed := [result for result in main.results if "fps" in result.values]):
            section.plots.append(plotter.speed(timed))
        (_add_failures if isinstance(scores, ResetScores) else _add_breakdowns)(section, report, main, plotter)
        if protocol.is_extra:
            section.plots = [replace(plot, name=f"{protocol.name}_{plot.name}") for plot in section.plots]
            section.breakdowns = [replace(each, name=f"{protocol.name}_{each.name}") for each in section.breakdowns]
        sections.append(section)
    return sections


def _add_failures(section: Section, report: Report, main: Comparison, plotter: Plotter) -> None:
    dataset = report.workspace.dataset
    failures = [result.scores.failure_frames for result in main.results if isinstance(result.scores, ResetScores)]
    names = sorted(main.sequences, key=str.lower)
    by_sequence = {name: [fmean(map(len, each[name])) for each in failures] for name in names}
    for subject, counts in (("sequence", by_sequence), ("tag", _failures_by_tag(failures, dataset))):
        section.plots.append(plotter.failures(main.results, subject, counts))
        section.breakdowns.append(breakdown_table(report, main, "failures", subject, counts))
    for entrant in [] if main.protocol.is_extra else report.entrants:
        if not entrant.imported and (strips := failure_strips(entrant, main.protocol, dataset)).total:
            section.strips[entrant.name] = strips


def _failures_by_tag(failures: list[dict[str, list[list[int]]]], dataset: Dataset) -> dict[str, list[float]]:
    """For each tag, each tracker's failures on frames that have it."""
    counts: dict[str, list[float]] = {"untagged": [0.0] * len(failures)}
    for name in failures[0]:
        counts = {tag: [0.0] * len(failures) for tag in dataset[name].tags()} | counts
        for place, runs in enumerate(each[name] for each in failures):
            for tag in (tag for run in runs for frame in run for tag in dataset[name].tags(frame) or ["untagged"]):
                counts[tag][place] += 1 / len(runs)
    return dict(sorted(counts.items()))


def _add_breakdowns(section: Section, report: Report, main: Comparison, plotter: Plotter) -> None:
    scores, subsets = main.results[0].scores, {"sequence": main.by_sequence()}
    if "precision" in scores.curves and (attributes := report.subsets.attributes_within(main.sequences)):
        subsets["attribute"] = main.by_subset(attributes)
        section.plots += [plotter.by_attribute(name, subsets["attribute"]) for name in ("success", "precision")]
    for subject, results in subsets.items():
        for key in [key for key in scores.keys if key != "eao"][:3]:
            values = {name: [result.values.get(key) for result in row] for name, row in results.items()}
            section.breakdowns.append(breakdown_table(report, main, key, subject, values))
