"""The commands that tag a file."""

from argparse import Namespace
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, fields
from functools import partial
from itertools import chain
from pathlib import Path

from seedtopics.analysis.seeds import doubt_seeds
from seedtopics.chat.connection import current_connection, current_model
from seedtopics.checks.answers import Check
from seedtopics.checks.file import as_in_texts, describe_strangers, read_checks
from seedtopics.cli.files import (
    check_output,
    check_writable,
    codebook_notes,
    deliver,
    open_texts,
    text_columns,
    texts_in,
)
from seedtopics.cli.terminal import note, progress_bars
from seedtopics.codebook.seed_index import SeedIndex
from seedtopics.codebook.topics import Codebook
from seedtopics.errors import SeedtopicsError, describe
from seedtopics.folders import home_folder, unfinished_folder
from seedtopics.hashing import content_hash
from seedtopics.rows.source_file import SourceFile
from seedtopics.tables.excel import check_fits_excel
from seedtopics.tables.export import write_tables
from seedtopics.tables.formats.spss import check_fits_spss
from seedtopics.tables.joining import with_results
from seedtopics.tables.reader import Table, TableReader
from seedtopics.tables.roles import ColumnRoles
from seedtopics.tables.tagged import NON_ANSWER_COLUMN
from seedtopics.tagging.advice import advise, language_note, reading_note, sampling_note, unread_languages_note
from seedtopics.tagging.bulk.cluster import tag_on_cluster
from seedtopics.tagging.bulk.parts import BulkTagging, sample_texts
from seedtopics.tagging.saving import DESCRIPTION, WEIGHTS, ModelFiles
from seedtopics.tagging.settings import Settings, read_settings_file
from seedtopics.tagging.tags import Tags
from seedtopics.text.corpus import BLANK_KEY, text_keys
from seedtopics.text.non_answers import is_unanswered_code

# A larger file is never held whole: a model is fitted on a sample of its texts, and applied to all.
MOST_HELD_ROWS, _MOST_HELD_BYTES = 200_000, 500 * 10**6
SAMPLED_TEXTS = 50_000


class _Input:
    """A file that has been read through once, so that a bad row is refused before the work."""

    def __init__(self, options: Namespace) -> None:
        self.reader: TableReader = open_texts(options.file, options)
        self.rows = self.bytes = codes = 0
        self._non_answers: list[str] = options.non_answer
        for chunk in self.reader.chunks():
            if not self.rows:
                self.columns = text_columns(chunk, options.text_column)
            if options.out.suffix.lower() == ".xlsx":
                check_fits_excel(chunk, self.rows)
            if options.out.suffix.lower() == ".sav":
                check_fits_spss(chunk.frame, self.rows)
            self.rows, self.bytes = self.rows + len(chunk.frame), self.bytes + chunk.frame.memory_usage().sum()
            codes += sum(map(is_unanswered_code, chunk.frame[self.columns[0]].tolist()))
        self.notes = [*self.reader.notes]
        if codes:
            self.notes.append(f"Cells read as blank, since they hold a code for no answer, such as -99: {codes:,}.")

    def texts(self) -> Iterator[list[str]]:
        return map(self.texts_of, self.reader.chunks())

    def texts_of(self, table: Table) -> list[str]:
        return texts_in(table, self.columns, self._non_answers)

    def results(self, table: Table, tags: Tags, options: Namespace) -> Table:
        """Return the input's columns, then the tags. An input column that could be taken for ours is renamed."""
        frame = tags.to_frame(options.evidence, options.indicators)
        if self._non_answers:
            file = SourceFile("", table, ColumnRoles(self.columns[0], more_text=self.columns[1:]), self._non_answers)
            frame[NON_ANSWER_COLUMN] = file.non_answer_marks
        return with_results(table, frame, options.prefix)


def tag(options: Namespace) -> None:
    typed = {field.name: getattr(options, field.name, None) for field in fields(Settings)}
    in_file = read_settings_file(options.settings) if options.settings else {}
    settings = Settings.checked(**in_file | {name: value for name, value in typed.items() if value is not None})
    if settings.asks_chat_model:
        note(_sending(current_model()))
    elif options.llm_url or options.llm_model:
        raise SeedtopicsError(f"The preset {settings.preset} uses no chat model; add --preset llm to use yours.")
    check_output(options.out, options.file, options.codebook, options.settings, options.checks)
    if options.save_model:
        _check_model_folder(options.save_model, options.out)
    codebook, given = Codebook.read(options.codebook), _Input(options)
    table = given.reader.read() if given.rows <= MOST_HELD_ROWS and given.bytes <= _MOST_HELD_BYTES else None
    texts = given.texts_of(table) if table else sample_texts(given.texts(), SAMPLED_TEXTS)
    read = [*codebook_notes(codebook), *given.notes]
    sampled = [] if table else [f"Fitting on a sample of {len(texts):,} of the {given.rows:,} texts, then tagging all."]
    note(*read, *settings.notes(), *sampled, *_advice(codebook, texts, settings))
    checks = _checks(options.checks, codebook, given) if options.checks else None

    from seedtopics.tagging.tagger import Tagger

    with progress_bars() as on_progress:
        tagger = Tagger(codebook, **asdict(settings), on_progress=on_progress)
        if table:
            tags = tagger.fit_tag(texts, checks=checks)
        else:
            tagger.fit(texts, checks=checks)
    is_saved = not options.save_model or _save_model(tagger.save, options.save_model)
    if table:
        _write(lambda: [(table, tags)], given, options)
    else:
        _apply(ModelFiles.of(tagger.model_, codebook), given, options)
    if not is_saved:
        raise SeedtopicsError(f"The table is written, but the model is not in “{options.save_model}”; see above.")


def _sending(model: str) -> str:
    return f"The texts and topics go to {model}, {current_connection().place}."


def _check_model_folder(folder: Path, out: Path) -> None:
    if folder.is_file():
        raise SeedtopicsError(f"“{folder}” is a file; give --save-model a folder.")
    for name in (DESCRIPTION, WEIGHTS):
        check_writable(folder / name)
    if out.resolve() in (folder / DESCRIPTION).resolve().parents:
        raise SeedtopicsError(f"“{out}” cannot be both the table and the model's folder; give --save-model another.")


def _save_model(save: Callable[[Path], None], folder: Path) -> bool:
    """Save the model, and return whether that worked. A failure must not cost the table, which comes next."""
    try:
        deliver(folder, save)
    except (SeedtopicsError, OSError) as error:
        note(describe(error) or "")
        return False
    return True


def apply(options: Namespace) -> None:
    check_output(options.out, options.file)
    files, given = ModelFiles.read(options.model, options.encoder, options.entailment_model), _Input(options)
    fitted_with = Settings(**files.description["settings"])
    note(*given.notes, *unread_languages_note(next(given.texts()), fitted_with))
    if briefing := files.briefing:
        if options.cluster:
            raise SeedtopicsError(
                "A chat model does the work here, so a cluster would gain nothing; leave --cluster out."
            )
        if (model := current_connection().model or briefing.model) != briefing.model:
            note(f"This model was fitted with {briefing.model}, so its tags may not compare with those of {model}.")
        files = files.with_chat_model(model)
        note(_sending(model))
    _apply(files, given, options, options.cluster)


def _apply(files: ModelFiles, given: _Input, options: Namespace, cluster: str | None = None) -> None:
    folder = unfinished_folder(home_folder(), content_hash(str(options.out.resolve())))
    bulk = BulkTagging(files, given.reader, given.texts_of, options.evidence, folder)
    tag_parts = partial(tag_on_cluster, cluster, files, options.evidence) if cluster else bulk.here
    with progress_bars() as on_progress:
        bulk.tag(tag_parts, given.rows, on_progress)
    if bulk.resumed_rows:
        note(f"Resumed: {bulk.resumed_rows:,} rows were already tagged.")
    _write(bulk.results, given, options)
    bulk.forget()


def _write(results: Callable[[], Iterable[tuple[Table, Tags]]], given: _Input, options: Namespace) -> None:
    counts: Counter[str] = Counter()

    def tables() -> Iterator[Table]:
        counts.clear()
        for table, tags in results():
            blank, tagged = int((tags.keys == BLANK_KEY).sum()), int(tags.tagged.any(axis=1).sum())
            counts.update({"with a topic": tagged, "with none": len(tags.keys) - blank - tagged, "blank": blank})
            if unread := len(tags.unread_rows):
                counts.update({"blank": -unread, "left untagged for want of a usable answer": unread})
            yield given.results(table, tags, options)

    deliver(options.out, lambda path: write_tables(tables(), path))
    kinds = ", ".join(f"{count:,} {kind}" for kind, count in counts.items())
    print(f"Wrote {counts.total():,} rows to {options.out}: {kinds}.")


def _advice(codebook: Codebook, texts: Iterable[str], settings: Settings) -> list[str]:
    index = SeedIndex(texts, settings.language)
    advice = (
        language_note(index, settings) + sampling_note(index) + advise(codebook, index) + doubt_seeds(index, codebook)
    )
    return advice + reading_note(codebook, index, settings)


def _checks(path: Path, codebook: Codebook, given: _Input) -> list[Check]:
    read = read_checks(path, codebook)
    checks = as_in_texts(read.checks, chain.from_iterable(given.texts()))
    note(*read.notes, *describe_strangers(checks, text_keys(chain.from_iterable(given.texts()))))
    return checks
