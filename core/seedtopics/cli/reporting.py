"""The report command."""

from argparse import Namespace
from pathlib import Path

from seedtopics.analysis.findings.edits import ReportEdits
from seedtopics.checks.file import describe_strangers
from seedtopics.cli.files import check_output, codebook_notes, deliver, read_tagged, wanted_values
from seedtopics.cli.tagged_input import read_source
from seedtopics.cli.terminal import note
from seedtopics.codebook.topics import Codebook
from seedtopics.errors import SeedtopicsError
from seedtopics.folders import writing
from seedtopics.listing import quoted
from seedtopics.report.contrasts import too_many_values
from seedtopics.report.document import Report
from seedtopics.report.findings import Findings
from seedtopics.report.formats import FORMATS, report_bytes
from seedtopics.report.origin import Origin
from seedtopics.rows.filters import Filters
from seedtopics.rows.from_file import described_topics, reported_rows, written_sentiments
from seedtopics.tables.cells import name_key

_MOST_NAMED = 20


def report(options: Namespace) -> None:
    if (suffix := options.out.suffix.lower()) not in FORMATS:
        raise SeedtopicsError(
            f"Cannot write a report as “{options.out.name}”; end --out in one of {', '.join(FORMATS)}."
        )
    check_output(options.out, options.tagged, options.codebook, options.checks)
    table, results = read_tagged(options)
    given = Codebook.read(options.codebook) if options.codebook else None
    if given:
        note(*codebook_notes(given))
    codebook = described_topics(results, given)
    compare_by = list(dict.fromkeys(map(table.column, options.by)))
    file, checks = read_source(table, results, codebook, options, compare_by)
    rows = reported_rows(file, results, codebook)
    # A page would only warn of this. It stops the command, whose warnings may go unread.
    if problem := next(filter(None, (too_many_values(rows, variable) for variable in compare_by)), None):
        raise SeedtopicsError(problem)
    findings = Findings(
        rows,
        Origin.of_file(rows),
        checks,
        Filters(values=wanted_values(table, options.where)),
        compare_by,
        all_sentiments=written_sentiments(results, rows),
        edits=ReportEdits(outcomes=[_topic_id(codebook, name) for name in options.leave_out]),
    )
    made = Report.of(options.title or options.tagged.stem, findings)
    data = report_bytes(made, suffix)

    def write(path: Path) -> None:
        with writing(path) as scratch:
            scratch.write_bytes(data)

    deliver(options.out, write)
    if strangers := [topic.name for topic in codebook if given and topic.id not in given.ids]:
        note(f"The codebook lacks {quoted(strangers[:_MOST_NAMED])}, which so have no group.")
    note(
        *filter(
            None, [*describe_strangers(checks, rows.tags.keys), *rows.notes, made.summary.filter, *made.summary.caveats]
        )
    )
    print(f"Wrote a report on {findings.base.size:,} texts to {options.out}.")


def _topic_id(codebook: Codebook, name: str) -> str:
    if id := next((topic.id for topic in codebook if name_key(topic.name) == name_key(name)), None):
        return id
    raise SeedtopicsError(f"--leave-out names “{name}”, which is no topic; the topics are {quoted(codebook.names)}.")
