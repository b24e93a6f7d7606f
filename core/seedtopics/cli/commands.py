"""The tagging commands: each reads the input, calls the library and shows the result."""

import math
from argparse import Namespace
from collections.abc import Iterable, Iterator
from dataclasses import asdict, fields
from itertools import chain
from pathlib import Path

from seedtopics.analysis.seeds import doubt_seeds
from seedtopics.cli.files import check_output, text_column
from seedtopics.cli.terminal import note, progress_bars
from seedtopics.data.checks import Check
from seedtopics.data.checks_file import describe_strangers, read_checks
from seedtopics.data.codebook import Codebook
from seedtopics.data.columns import require_column
from seedtopics.data.corpus import is_blank, text_keys
from seedtopics.data.export import write_tables
from seedtopics.data.seed_index import SeedIndex
from seedtopics.data.tables import Table, open_table
from seedtopics.errors import SeedtopicsError
from seedtopics.tagging.advice import advise
from seedtopics.tagging.settings import Settings
from seedtopics.tagging.settings_file import read_settings_file


def tag(options: Namespace) -> None:
    typed = {field.name: getattr(options, field.name, None) for field in fields(Settings)}
    in_file = read_settings_file(options.settings) if options.settings else {}
    settings = Settings.checked(**in_file | {name: value for name, value in typed.items() if value is not None})
    check_output(options.out, *filter(None, [options.file, options.codebook, options.settings, options.checks]))
    if options.save_model and options.save_model.is_file():
        raise SeedtopicsError(f"“{options.save_model}” is a file; give --save-model a folder.")
    codebook = Codebook.read(options.codebook)
    table = open_table(options.file, filter(None, [options.text_column])).read()
    texts = table.frame[text_column(table, options.text_column)]
    for message in [*table.notes, *settings.notes(), *_advice(codebook, texts, settings)]:
        note(message)
    checks = _checks(options.checks, codebook, texts) if options.checks else None

    from seedtopics.tagging.tagger import Tagger

    with progress_bars() as on_progress:
        tagger = Tagger(codebook, **asdict(settings), on_progress=on_progress)
        tags = tagger.fit_tag(texts, checks=checks)
    write_tables([tags.beside(table, options.evidence)], options.out)
    if options.save_model:
        tagger.save(options.save_model)
    _summarise(len(texts), sum(map(is_blank, texts)), int(tags.tagged.any(axis=1).sum()), options.out)


def apply(options: Namespace) -> None:
    check_output(options.out, options.file)
    reader = open_table(options.file, filter(None, [options.text_column]))
    chunks = reader.chunks()
    first = next(chunks)
    column = text_column(first, options.text_column)
    rows = blank = tagged = 0

    from seedtopics.tagging.tagger import Tagger

    def tag_chunks(tagger: Tagger) -> Iterator[Table]:
        nonlocal rows, blank, tagged
        for chunk in chain([first], chunks):
            tags = tagger.tag(chunk.frame[column])
            rows += len(chunk.frame)
            blank += sum(map(is_blank, chunk.frame[column]))
            tagged += int(tags.tagged.any(axis=1).sum())
            yield tags.beside(chunk, options.evidence)

    with progress_bars() as on_progress:
        write_tables(
            tag_chunks(Tagger.load(options.model, encoder=options.encoder, on_progress=on_progress)), options.out
        )
    for message in reader.notes:
        note(message)
    _summarise(rows, blank, tagged, options.out)


def evaluate(options: Namespace) -> None:
    from seedtopics.analysis.evaluation import evaluate_table

    frame = open_table(options.tagged, [options.labels_column]).read().frame
    if options.where:
        name, _, value = options.where.partition("=")
        frame = frame[frame[require_column(frame, name)].str.strip().str.casefold() == value.strip().casefold()]
        if frame.empty:
            raise SeedtopicsError(f"No row has “{value}” in the column “{name}”; check --where COLUMN=VALUE.")
    result = evaluate_table(frame, options.labels_column, options.skip_blank)
    for message in result.notes:
        note(message)
    print(result.scores.to_string(index=False, float_format="{:.3f}".format, na_rep="-"))
    print(f"\nRows measured: {result.rows}")
    for name, value in result.overall.items():
        print(f"{name}: {'-' if math.isnan(value) else f'{value:.3f}'}")


def shares(options: Namespace) -> None:
    from seedtopics.analysis.share_table import share_table
    from seedtopics.analysis.tagged_file import tagged_topics

    check_output(options.out, options.tagged, options.checks)
    table = open_table(options.tagged, filter(None, [options.text_column])).read()
    codebook = tagged_topics(table.frame)
    read = read_checks(options.checks, codebook)
    result, notes = share_table(table.frame, codebook, read.checks, options.text_column)
    for message in [*table.notes, *read.notes, *notes]:
        note(message)
    write_tables([Table(result, list(result.columns))], options.out)
    print(result.to_string(index=False, float_format="{:.1%}".format))


def _advice(codebook: Codebook, texts: Iterable[str], settings: Settings) -> list[str]:
    index = SeedIndex(texts, settings.language)
    return advise(codebook, index, settings) + doubt_seeds(index, codebook)


def _checks(path: Path, codebook: Codebook, texts: Iterable[str]) -> list[Check]:
    read = read_checks(path, codebook)
    for message in [*read.notes, *describe_strangers(read.checks, text_keys(texts))]:
        note(message)
    return read.checks


def _summarise(rows: int, blank: int, tagged: int, out: Path) -> None:
    print(
        f"Wrote {rows:,} rows to {out}: {tagged:,} with a topic, {rows - blank - tagged:,} with none, {blank:,} blank."
    )
