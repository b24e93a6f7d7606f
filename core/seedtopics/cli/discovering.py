"""The discover command: a draft codebook, the reasons inside a topic, or LDA's topics."""

from argparse import Namespace

import numpy as np

from seedtopics.chat.connection import current_connection, current_model, from_environment
from seedtopics.cli.files import (
    check_output,
    deliver_table,
    open_texts,
    tagged_text_columns,
    text_columns,
    texts_in,
    wanted_rows,
)
from seedtopics.cli.naming import given_titles, home_cache, naming_settings
from seedtopics.cli.terminal import note, progress_bars
from seedtopics.codebook.topics import Codebook, Topic
from seedtopics.discovery.draft import capitalised
from seedtopics.discovery.topics import DRAFT, LEAST_COHERENCE, Found, topics_table
from seedtopics.errors import SeedtopicsError
from seedtopics.listing import quoted
from seedtopics.naming.names import TopicName, top_names
from seedtopics.rows.from_file import described_topics, reported_rows, tagged_source
from seedtopics.tables.cells import name_key
from seedtopics.tables.joining import without_prefix
from seedtopics.tables.reader import Table
from seedtopics.tables.roles import ColumnRoles, guess_roles

_MOST_NAMED = 40


def discover(options: Namespace) -> None:
    outputs = list(filter(None, [options.out, options.codebook_out]))
    if not outputs and not options.within:
        raise SeedtopicsError("Give --codebook-out for a draft codebook, or --out for a table of topics.")
    for place, out in enumerate(outputs):
        check_output(out, options.file, options.titles, options.codebook, *outputs[:place])
    found, labels = _reasons(options) if options.within else _topics(options)
    kept, names = found.kept, top_names(labels)
    note(*found.notes)
    for topic in found.aside:
        coherence = "unavailable" if topic.coherence is None else f"{topic.coherence:.3f}, under {LEAST_COHERENCE:.2f}"
        note(f"Set aside, with coherence {coherence}. {names[topic.id]}: {' '.join(topic.terms[:8])}")
    if options.out:
        deliver_table(options.out, topics_table(kept, names))
    if options.codebook_out:
        by_lda = (Topic(capitalised(names[topic.id]), topic.distinctive) for topic in kept)
        frame = Codebook((topic.topic() for topic in found.draft.kept) if found.draft else by_lda).to_frame()
        deliver_table(options.codebook_out, Table.of(frame))
    for topic in kept:
        shown = f"“{topic.examples[0]}”" if options.within else " ".join(topic.terms[:8])
        print(f"{topic.id:>3} {topic.size:4.0%}  {names[topic.id]}: {shown}")
    if found.draft:
        without = f"{found.draft.share_without_topic:.0%} without {'a reason' if options.within else 'a topic'}"
        print(f"By a rough count in {sum(found.draft.repeats):,} texts, it leaves {without}.")
    if outputs:
        print(f"Wrote {len(kept)} of {len(found.topics)} topics to {' and '.join(map(str, outputs))}.")


def _chat_model(options: Namespace) -> str | None:
    """Return the chat model's name if one is given, and say what it gets."""
    if not (options.llm_model or from_environment(options.llm_url)):
        return None
    note(f"A sample of the texts goes to {current_model()}, {current_connection().place}.")
    return current_model()


def _topics(options: Namespace) -> tuple[Found, list[TopicName]]:
    if stray := [name for name in ("codebook", "prefix") if getattr(options, name)]:
        raise SeedtopicsError(f"--{stray[0]} is for finding the reasons inside a topic; give --within too.")
    settings, titles, table = naming_settings(options), given_titles(options), open_texts(options.file, options).read()
    texts = texts_in(table, text_columns(table, options.text_column))
    texts = [text if passes else "" for text, passes in zip(texts, wanted_rows(table, options.where), strict=True)]
    note(*table.notes)
    method, ratings = options.input or (DRAFT if options.codebook_out else "auto"), []
    if titles and method == DRAFT:
        note("A draft has names of its own, so --titles is not used; give --input auto for LDA.")
    if method == DRAFT and (rating := (roles := guess_roles(table)).rating):
        ratings = roles.column(table, rating, "rating").numbers.tolist()
    from seedtopics.workspace.searching import Search

    with progress_bars() as bars:
        search = Search(
            texts, method, settings, home_cache(), bars, titles, ratings=ratings, chat_model=_chat_model(options)
        )
        return search.run(options.topics, options.seed, Codebook([]))


def _reasons(options: Namespace) -> tuple[Found, list[TopicName]]:
    if options.input:
        raise SeedtopicsError("The reasons inside a topic are drafted, and not found by LDA; leave --input out.")
    settings, table = naming_settings(options), open_texts(options.file, options).read()
    results = without_prefix(table.frame, options.prefix)
    codebook = described_topics(results, Codebook.read(options.codebook) if options.codebook else None)
    wholes = codebook.groups | {topic.name: [column] for column, topic in enumerate(codebook)}
    if not (columns := {name_key(name): each for name, each in wholes.items()}.get(name_key(options.within))):
        raise SeedtopicsError(
            f"--within names “{options.within}”, which is none of {quoted(list(wholes), _MOST_NAMED)}."
            + ("" if options.codebook else " For a group, give --codebook too.")
        )
    text, *more = tagged_text_columns(table, results, options)
    file = tagged_source(options.file.name, table, ColumnRoles(text, more_text=more), results, [])
    note(*table.notes)
    rows = np.flatnonzero(wanted_rows(table, options.where))
    if not (evidence := reported_rows(file, results, codebook).tags.evidence_of(columns, rows)):
        raise SeedtopicsError(f"No text has “{options.within}”, so it has no reasons.")
    from seedtopics.workspace.searching import Search

    with progress_bars() as bars:
        search = Search(evidence, DRAFT, settings, home_cache(), bars, chat_model=_chat_model(options))
        return search.within([codebook.topics[column] for column in columns], count=options.topics)
