"""The report command."""

from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from seedtopics.analysis.findings.edits import ReportEdits
from seedtopics.analysis.tagged_file import checked_columns
from seedtopics.checks.answers import AUDIT, in_queue
from seedtopics.checks.file import ChecksFile, read_checks
from seedtopics.cli.files import check_output, codebook_notes, deliver, read_tagged, tagged_text_columns, wanted_values
from seedtopics.cli.terminal import note
from seedtopics.codebook.topics import Codebook
from seedtopics.errors import SeedtopicsError
from seedtopics.folders import writing
from seedtopics.listing import quoted
from seedtopics.report.document import Report
from seedtopics.report.findings import Findings
from seedtopics.report.formats import FORMATS, report_bytes
from seedtopics.report.origin import Origin
from seedtopics.report.sections.crosstabs import too_many_values
from seedtopics.rows.filters import Filters
from seedtopics.rows.from_file import described_topics, reported_rows, written_sentiments
from seedtopics.rows.source_file import SourceFile
from seedtopics.rows.tagged import TaggedRows
from seedtopics.tables.cells import name_key
from seedtopics.tables.columns import ColumnRoles
from seedtopics.tables.dates import day_comes_first, doubtful_date
from seedtopics.tables.reader import Table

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
    read = read_checks(options.checks, codebook) if options.checks else ChecksFile([], [])
    if audited := [check.key for check in in_queue(read.checks, AUDIT)]:
        texts = checked_columns(results, audited, list(map(table.column, options.text_column)))
    else:
        texts = tagged_text_columns(table, results, options.text_column)
    rows = reported_rows(SourceFile(options.tagged.name, table, _roles(table, texts, options)), results, codebook)
    compare_by = list(dict.fromkeys(map(table.column, options.by)))
    if problem := next(filter(None, _problems(rows, compare_by)), None):
        raise SeedtopicsError(problem)
    findings = Findings(
        rows,
        Origin.of_file(rows),
        read.checks,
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
    note(*filter(None, [*table.notes, *read.notes, *rows.notes, made.summary.filter, *made.summary.caveats]))
    print(f"Wrote a report on {findings.base.size:,} texts to {options.out}.")


def _roles(table: Table, texts: list[str], options: Namespace) -> ColumnRoles:
    date, rating, weight = (
        name and table.column(name) for name in (options.date_column, options.rating_column, options.weight_column)
    )
    if date and options.day_first is None and day_comes_first(table.frame[date]) is None:
        raise SeedtopicsError(
            f"“{doubtful_date(table.frame[date])}” in “{date}” could have the day or the month first; "
            "give --day-first or --month-first."
        )
    return ColumnRoles(
        texts[0],
        date,
        rating,
        day_first=options.day_first,
        more_text=texts[1:],
        weight=weight,
        low_rating_is_best=options.low_rating_is_best,
    )


def _problems(rows: TaggedRows, compare_by: list[str]) -> Iterator[str | None]:
    """Yield what a page would only warn of. It stops the command, whose warnings may go unread."""
    roles = rows.files[0].roles
    yield rows.weights_problem
    if roles.date and np.isnat(rows.dates).all():
        yield f"No cell in “{roles.date}” is a date; give --date-column another column."
    if roles.rating and np.isnan(rows.stars).all():
        yield f"No cell in “{roles.rating}” is a number; give --rating-column another column."
    yield from (too_many_values(rows, variable) for variable in compare_by)


def _topic_id(codebook: Codebook, name: str) -> str:
    if id := next((topic.id for topic in codebook if name_key(topic.name) == name_key(name)), None):
        return id
    raise SeedtopicsError(f"--leave-out names “{name}”, which is no topic; the topics are {quoted(codebook.names)}.")
