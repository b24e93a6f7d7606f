"""The commands that name topics, and score the names."""

from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from seedtopics.cache import Cache
from seedtopics.cli.files import (
    check_output,
    check_writable,
    deliver_table,
    open_texts,
    text_columns,
    texts_in,
)
from seedtopics.cli.terminal import note, progress_bars
from seedtopics.errors import SeedtopicsError
from seedtopics.folders import home_folder
from seedtopics.naming.files import parse_candidates, parse_titles, parse_topics
from seedtopics.naming.names import names_table
from seedtopics.naming.refitting import parse_weights
from seedtopics.naming.topic_terms import TopicTerms
from seedtopics.progress import OnProgress
from seedtopics.study.files import names_frame, parse_names, parse_ratings, scores_table
from seedtopics.study.scoring import method_scores, screen
from seedtopics.tables.reader import existing
from seedtopics.tagging.settings import Settings
from seedtopics.text.sample import TextSample

if TYPE_CHECKING:
    from seedtopics.naming.namer import Namer


def label(options: Namespace) -> None:
    check_output(options.out, options.topics, options.texts, options.candidates, options.titles, options.ranker)
    settings, topics = naming_settings(options), parse_topics(existing(options.topics), options.topics.name)
    if options.candidates:
        given = parse_candidates(existing(options.candidates), options.candidates.name, {topic.id for topic in topics})
        if options.texts or options.titles or options.model or options.ranker:
            note("With --candidates, only those are ranked: --texts, --titles, --model and --ranker are not used.")
        with progress_bars() as bars:
            labels = _namer(topics, settings, None, {}, bars).ranked_verbatim(given)
    else:
        sample, titles = _sample(options, settings), given_titles(options)
        weights = parse_weights(existing(options.ranker).read_bytes(), options.ranker.name) if options.ranker else None

        from seedtopics.naming.bart import Generator

        with progress_bars() as bars:
            generator = Generator(options.model, bars) if options.model else None
            namer = _namer(topics, settings, sample, titles, bars, weights)
            labels = namer.retrieved()
            if generator:
                labels += namer.generated(generator.generate(topics, bars), generator.method, generator.trained_on)
    deliver_table(options.out, names_table(labels))
    print(
        f"Wrote {len(labels):,} labels to {options.out}, by {', '.join(dict.fromkeys(name.method for name in labels))}."
    )


def train_labeller(options: Namespace) -> None:
    if options.out.is_file():
        raise SeedtopicsError(f"“{options.out}” is a file; give --out a folder.")
    if options.model and options.out.resolve() == Path(options.model).expanduser().resolve():
        raise SeedtopicsError(f"“{options.out}” is also the model to start from; give --out another folder.")
    check_writable(options.out / "model.safetensors")
    settings, topics = naming_settings(options), parse_topics(existing(options.topics), options.topics.name)
    sample, titles = _sample(options, settings), given_titles(options)
    dataset = options.dataset or ("all" if sample else "ng")

    from seedtopics.naming.bart_training import Recipe, train_bart

    with progress_bars() as bars:
        targets = _namer(topics, settings, sample, titles, bars).training_set(dataset, options.seed)
        recipe = Recipe(options.model, dataset, options.epochs, options.learning_rate, options.seed)
        train_bart(topics, targets, recipe, options.out, bars)
    print(
        f"Trained bart-tl-{dataset} on {sum(map(len, targets)):,} labels of {len(topics)} topics, into {options.out}."
    )


def score_labels(options: Namespace) -> None:
    check_output(options.out, options.labels, options.ratings)
    labels = names_frame(parse_names(existing(options.labels), options.labels.name))
    screened = screen(parse_ratings(existing(options.ratings), options.ratings.name))
    scores = method_scores(labels, screened.means)
    deliver_table(options.out, scores_table(scores))
    print(scores.to_string(index=False, float_format="{:.2f}".format, na_rep="-"))
    print(
        f"\nDropped {screened.dropped_raters} of {screened.raters} raters for their distractors, and then "
        f"{screened.dropped_labels} of {screened.rated_labels} labels for having one rating."
    )
    print(f"Krippendorff's ordinal α: {'unavailable' if pd.isna(screened.alpha) else f'{screened.alpha:.3f}'}")


def naming_settings(options: Namespace) -> Settings:
    return Settings.checked(
        language=options.language, encoder=options.encoder, entailment_model=options.entailment_model
    )


def home_cache() -> Cache:
    return Cache(home_folder() / "cache")


def given_titles(options: Namespace) -> dict[str, float]:
    return parse_titles(existing(options.titles), options.titles.name) if options.titles else {}


def _sample(options: Namespace, settings: Settings) -> TextSample | None:
    if not options.texts:
        return None
    table = open_texts(options.texts, options).read()
    note(*table.notes)
    return TextSample(texts_in(table, text_columns(table, options.text_column)), settings.language)


def _namer(
    topics: Sequence[TopicTerms],
    settings: Settings,
    sample: TextSample | None,
    titles: dict[str, float],
    bars: OnProgress,
    weights: dict[str, float] | None = None,
) -> "Namer":
    from seedtopics.naming.judge import Judge
    from seedtopics.naming.namer import Namer

    settings = settings.for_texts(sample.corpus) if sample else settings
    judge = Judge(settings.encoder_used, settings.reader(), home_cache(), bars)
    return Namer(topics, judge, settings.language, sample, titles, weights)
