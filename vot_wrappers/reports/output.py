"""A report's files."""

import base64
import json
from collections.abc import Iterator
from datetime import datetime
from importlib.resources import files

import jinja2

from vot_wrappers.reports.report import Report, summary
from vot_wrappers.reports.score_tables import warnings
from vot_wrappers.reports.sections import Section
from vot_wrappers.reports.strips import strips_pdf
from vot_wrappers.reports.subsets import length_of
from vot_wrappers.reports.wording import SYNTHETIC
from vot_wrappers.scoring.tables import to_csv, to_latex, to_tabular

PAGE = "report.html"


def report_files(report: Report, sections: list[Section]) -> Iterator[tuple[str, bytes]]:
    yield PAGE, _page(report, sections).encode()
    yield "summary.json", f"{json.dumps(summary(report), indent=2, allow_nan=False)}\n".encode()
    for section in sections:
        for table in section.tables + section.breakdowns:
            yield f"{table.name}.csv", to_csv(table).encode()
            yield f"{table.name}.tex", to_latex(table).encode()
            yield f"{table.name}_tabular.tex", to_tabular(table).encode()
        for plot in section.plots:
            yield f"{plot.name}.pdf", plot.pdf
        for tracker, strips in section.strips.items():
            yield f"strips_{tracker}.pdf", strips_pdf(strips.drawn)


def _page(report: Report, sections: list[Section]) -> str:
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    environment.filters["base64"] = lambda content: base64.b64encode(content).decode()
    template = environment.from_string(files(__package__).joinpath("page.html").read_text(encoding="utf-8"))
    return template.render(
        title=report.workspace.stack.title,
        written=f"{datetime.now().astimezone():%Y-%m-%d %H:%M %Z}",
        sequences=len(report.workspace.dataset),
        frames=sum(map(length_of, report.workspace.dataset)),
        warnings=([SYNTHETIC] if report.synthetic else []) + warnings(report),
        sections=sections,
    )
