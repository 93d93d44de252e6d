"""Print a workspace's scores, and write them as a web page, tables and plots."""

import argparse

from vot_wrappers.commands._options import add_workspace


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("names", nargs="*", metavar="NAME", help="default: every tracker that has results")
    add_workspace(parser)


def run(args: argparse.Namespace) -> None:
    from vot_wrappers.errors import CommandError
    from vot_wrappers.reports.output import PAGE, report_files
    from vot_wrappers.reports.publishing import own_files, publish
    from vot_wrappers.reports.report import read_report
    from vot_wrappers.reports.score_tables import warnings
    from vot_wrappers.reports.sections import build_sections
    from vot_wrappers.scoring.tables import to_text
    from vot_wrappers.workspaces.loading import open_workspace

    report = read_report(open_workspace(args.workspace), args.names)
    sections = build_sections(report)
    files, folder = dict(report_files(report, sections)), args.workspace / "reports" / "latest"
    # With nothing to score, the last figures must not pass for current ones, and must not be lost.
    if not sections and (earlier := own_files(folder)).keys() > files.keys():
        publish(earlier, folder.with_name("earlier"))
        print(f"The last report with scores is now in {folder.with_name('earlier')}.")
    for renamed in publish(files, folder):
        print(f"A file that you added or changed was in the way, and is now {renamed}.")
    if not sections:
        raise CommandError(" ".join(["there is nothing to score.", *warnings(report)]))
    for section in sections:
        for table in section.tables:
            print(to_text(table), end="\n\n")
    for warning in warnings(report):
        print(warning)
    print(f"The report is {folder / PAGE}, beside summary.json, the tables and the plots.")
