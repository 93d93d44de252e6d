"""What the report shows for each protocol: its tables, plots and failure strips."""

from dataclasses import dataclass, field

from vot_wrappers.reports.comparisons import Comparison
from vot_wrappers.reports.plots import Plot, Plotter
from vot_wrappers.reports.report import Report
from vot_wrappers.reports.score_tables import PROTOCOL_TITLES, breakdown_table, score_table
from vot_wrappers.reports.strips import Strip, failure_strips
from vot_wrappers.results.names import RESETS
from vot_wrappers.scoring.tables import Table


@dataclass
class Section:
    protocol: str
    title: str
    tables: list[Table]
    plots: list[Plot] = field(default_factory=list)
    breakdowns: list[Table] = field(default_factory=list)  # the numbers behind some of the plots
    strips: dict[str, list[Strip]] = field(default_factory=dict)  # by tracker


def build_sections(report: Report) -> list[Section]:
    plotter = Plotter((entrant.name for entrant in report.entrants), report.synthetic)
    sections: list[Section] = []
    for protocol, comparisons in report.comparisons.items():
        main = comparisons[0]
        section = Section(protocol, PROTOCOL_TITLES[protocol], [score_table(report, each) for each in comparisons])
        timed = [result for result in main.results if "fps" in result.values]
        speed = [plotter.speed(timed)] if timed and not sections else []  # once, in the first section
        fill = _fill_resets if protocol == RESETS else _fill_one_pass
        fill(section, report, main, plotter, speed)
        sections.append(section)
    return sections


def _fill_resets(section: Section, report: Report, main: Comparison, plotter: Plotter, speed: list[Plot]) -> None:
    dataset, results = report.workspace.dataset, main.results
    ranking = [plotter.eao_ranking(results)] if "eao" in results[0].values else []
    section.plots += [*ranking, plotter.eao_curves(results), plotter.accuracy_robustness(results), *speed]
    by_sequence = {name: [result.values["failures"] for result in row] for name, row in main.by_sequence().items()}
    for subject, counts in (("sequence", by_sequence), ("tag", main.failures_by_tag(dataset))):
        section.plots.append(plotter.failures(results, subject, counts))
        section.breakdowns.append(breakdown_table(report, main, "Failures", subject, counts))
    for entrant in report.entrants:
        if not entrant.imported and (strips := list(failure_strips(entrant, dataset))):
            section.strips[entrant.name] = strips


def _fill_one_pass(section: Section, report: Report, main: Comparison, plotter: Plotter, speed: list[Plot]) -> None:
    section.plots += [plotter.success(main.results), plotter.precision(main.results)]
    subsets = {"sequence": main.by_sequence()}
    if attributes := main.by_attribute(report.workspace.dataset):
        section.plots += plotter.by_attribute(attributes)
        subsets["attribute"] = attributes
    section.plots += speed
    for subject, results in subsets.items():
        for key in ("auc", "dp", "op"):
            values = {name: [result.values[key] for result in row] for name, row in results.items()}
            section.breakdowns.append(breakdown_table(report, main, key.upper(), subject, values))
