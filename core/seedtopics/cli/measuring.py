"""The commands that read a tagged file: measuring it, and asking about it."""

import math
from argparse import Namespace
from dataclasses import replace

from seedtopics.analysis.tagged_file import choose_questions, evaluate_table, tagged_topics
from seedtopics.checks.answers import AUDIT, in_queue
from seedtopics.checks.file import ChecksFile, as_in_texts, describe_strangers, questions_table, read_checks
from seedtopics.cli.files import (
    check_output,
    deliver_table,
    note_namesakes,
    read_tagged,
    tagged_text_columns,
    texts_in,
    wanted_rows,
)
from seedtopics.cli.tagged_input import read_source
from seedtopics.cli.terminal import note
from seedtopics.errors import SeedtopicsError
from seedtopics.rows.from_file import scored_rows
from seedtopics.rows.shares import share_table
from seedtopics.tables.columns import find_column, require_column
from seedtopics.tables.reader import Table
from seedtopics.text.corpus import text_keys


def evaluate(options: Namespace) -> None:
    table, frame = read_tagged(options, options.labels_column)
    frame = frame[wanted_rows(replace(table, frame=table.frame.assign(**frame)), options.where)]
    labels = find_column(frame, [options.labels_column]) or require_column(frame, table.column(options.labels_column))
    note_namesakes(table, labels)
    result = evaluate_table(frame, labels, options.skip_blank)
    note(*result.notes)
    print(result.scores.to_string(index=False, float_format="{:.3f}".format, na_rep="-"))
    print(f"\nRows measured: {result.rows}")
    for name, value in result.overall.items():
        print(f"{name}: {'-' if math.isnan(value) else f'{value:.3f}'}")


def shares(options: Namespace) -> None:
    check_output(options.out, options.tagged, options.checks)
    table, frame = read_tagged(options)
    file, checks = read_source(table, frame, codebook := tagged_topics(frame), options)
    if not in_queue(checks, AUDIT):
        raise SeedtopicsError("Every check is for teaching, and only a random audit can correct shares; add one.")
    result, notes = share_table(scored_rows(file, frame, codebook), checks)
    note(*notes)
    deliver_table(options.out, Table.of(result))
    print(result.to_string(index=False, float_format="{:.1%}".format))


def questions(options: Namespace) -> None:
    if options.per_topic < 1:
        raise SeedtopicsError("--per-topic must be 1 or more; ten make a good round.")
    check_output(options.out, options.tagged, options.checks)
    table, frame = read_tagged(options)
    codebook, texts = tagged_topics(frame), texts_in(table, tagged_text_columns(table, frame, options))
    read = read_checks(options.checks, codebook) if options.checks else ChecksFile([], [])
    checks = as_in_texts(read.checks, texts)
    note(*table.notes, *read.notes, *describe_strangers(checks, text_keys(texts)))
    chosen = choose_questions(frame, texts, codebook, checks, options.per_topic)
    deliver_table(options.out, questions_table(chosen))
    print(
        f"Wrote {len(chosen):,} questions to {options.out}. Under labels, write yes where the text has the topic in "
        "checked_topics. Then give all your answers, in one file, to “tag --checks”."
    )
