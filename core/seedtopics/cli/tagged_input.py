"""What `report` and `shares` read: a tagged file with what its columns mean, and the checks on its texts."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from seedtopics.analysis.tagged_file import checked_columns
from seedtopics.checks.answers import AUDIT, Check, in_queue
from seedtopics.checks.file import as_in_texts, read_checks
from seedtopics.checks.label_column import split_labels
from seedtopics.cli.files import declared_missing, tagged_text_columns
from seedtopics.cli.terminal import note
from seedtopics.codebook.topics import Codebook
from seedtopics.errors import SeedtopicsError
from seedtopics.rows.from_file import tagged_source
from seedtopics.rows.source_file import SourceFile
from seedtopics.tables.dictionary.column import Use
from seedtopics.tables.dictionary.description import Correction
from seedtopics.tables.reader import Table
from seedtopics.tables.roles import ColumnRoles

_USES: tuple[Use, ...] = ("id", "date", "rating", "weight")
# By what a doubt is about.
_REMEDIES = {
    "order": "give its values from worst to best as --rating-scale, and any that is no rating as --no-rating",
    "best end": "give --low-rating-is-best, or its values from worst to best as --rating-scale",
    "stray value": "give what is no rating as --no-rating, or all the ratings from worst to best as --rating-scale",
    "day first": "give --day-first or --month-first",
    "column": "correct that, or give --{use}-column another column",
}


def read_source(
    table: Table, results: pd.DataFrame, codebook: Codebook, options: Namespace, groups: Sequence[str] = ()
) -> tuple[SourceFile, list[Check]]:
    """Return the tagged file and its checks, and say how each column is read. Refuse where that cannot be told."""
    note(*table.notes)
    checks: list[Check] = []
    if options.checks:
        read = read_checks(options.checks, codebook)
        note(*read.notes)
        checks = read.checks
    if audited := in_queue(checks, AUDIT):
        texts = checked_columns(results, audited, list(map(table.column, options.text_column)))
    else:
        texts = tagged_text_columns(table, results, options)
    non_answers = [*options.non_answer, *declared_missing(table, texts)]
    file = tagged_source(options.tagged.name, table, _roles(table, texts, options), results, non_answers)
    for use in _USES:
        _describe(file, getattr(file.roles, use), use)
    for name in groups:
        _describe(file, name, "group")
    return file, as_in_texts(checks, file.texts)


def _describe(file: SourceFile, name: str | None, use: Use) -> None:
    if name and (doubt := file.column(name, use).description.doubt):
        raise SeedtopicsError(f"In “{name}”, {doubt.words}; {_REMEDIES[doubt.about].format(use=use)}.")
    if name:
        note(file.column(name, use).description.line(f"{use.capitalize()} “{name}”") + ".")


def _roles(table: Table, texts: list[str], options: Namespace) -> ColumnRoles:
    """Return the columns' parts, with the corrections that a command has options for."""
    given = vars(options)
    named = {use: table.column(name) for use in _USES if (name := given.get(f"{use}_column"))}
    roles = replace(ColumnRoles(texts[0], more_text=texts[1:]), **named)  # type: ignore[arg-type]
    if roles.date:
        roles = roles.correcting(roles.date, Correction(day_first=options.day_first))
    if roles.rating:
        # A value may have a comma of its own.
        order = split_labels(options.rating_scale or "", table.frame[roles.rating].unique())
        ends = options.low_rating_is_best or None, options.nps or None
        return roles.correcting(roles.rating, Correction(order, options.no_rating, *ends))
    if stray := [name for name in ("rating_scale", "no_rating", "nps") if given.get(name)]:
        raise SeedtopicsError(f"--{stray[0].replace('_', '-')} is about a rating; give --rating-column too.")
    return roles
