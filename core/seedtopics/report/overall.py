"""The sections about all texts together: shares, sentiment, ratings, pairs and quotes."""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from seedtopics.analysis.accuracy.caveats import suggestion_caveats, weighting_caveat
from seedtopics.analysis.findings.sentiment import NEUTRAL, SENTIMENT_NAMES, Sentiments
from seedtopics.analysis.findings.shares import FEWEST_CHECKS
from seedtopics.analysis.intervals import Interval
from seedtopics.plots import by_topic
from seedtopics.plots.style import percent
from seedtopics.report.findings import Findings
from seedtopics.report.section import Cell, ReportTable, Section, interval_columns, listed, share_cell

_FEWEST_FOR_A_MOOD = 10
_FEWEST_IN_A_PAIR = 10
_NOTABLE_LIFT = 1.2


def in_order(findings: Findings) -> tuple[list[str], list[str]]:
    """The topics' names and colours."""
    return [findings.names[column] for column in findings.order], [findings.colours[c] for c in findings.order]


def topic_cell(findings: Findings, column: int) -> Cell:
    return Cell(findings.names[column], colour=findings.colours[column])


def groups_of_topics_section(findings: Findings) -> Section | None:
    if not (groups := findings.tags.codebook.groups):
        return None
    counts = {group: int(has[findings.covered].sum()) for group, has in findings.tags.grouped.items()}
    names, total = sorted(groups, key=lambda group: -counts[group]), findings.covered.sum()
    colours, shares = (
        [findings.colours[groups[name][0]] for name in names],
        findings.base.counted(np.c_[*(findings.tags.grouped[name] for name in names)]).value,
    )
    members = [", ".join(findings.names[c] for c in findings.order if c in groups[name]) for name in names]
    rows = [
        [Cell(name, colour=colour), Cell(percent(share), f"{counts[name]:,} texts"), Cell(topics)]
        for name, colour, share, topics in zip(names, colours, shares, members, strict=True)
    ]
    sheet = {"Group": names, "Topics": members, "Counted share": shares, "Texts tagged": [counts[n] for n in names]}
    return Section(
        "Groups of topics",
        ["A group counts once each text that has any of its topics. An audit does not correct these counts."],
        figure=by_topic.share_dots(names, colours, Interval(*np.full((3, len(names)), np.nan)), shares),
        details=[ReportTable(["Group", "Tags counted", "Its topics"], rows)],
        sheets={"Groups of topics": pd.DataFrame(sheet | {"Out of": total})},
    )


def shares_section(findings: Findings) -> Section:
    order, corrected = findings.order, findings.corrected
    rows = [
        [
            topic_cell(findings, column),
            Cell(headline(findings, column)),
            Cell(percent(findings.counted[column]), f"{findings.counts[column]:,} texts"),
        ]
        for column in order
    ]
    sheet = {"Topic": findings.names, **interval_columns("Corrected share", corrected)}
    sheet |= {"Counted share": findings.counted, "Texts tagged": findings.counts, "Out of": findings.covered.sum()}
    notes = ["A text can have several topics."]
    if findings.is_corrected.any():
        notes.append("A share is above its count where the tagger misses mentions, and below where it adds some.")
        truth = findings.metadata.result.audit_truth(findings.checks)
        notes += [*suggestion_caveats(truth), *weighting_caveat(truth)]
    lead, warnings = _basis(findings)
    if findings.metadata.weight_column:
        sheet["Effective sample size"] = findings.base.effective_size
    if problem := findings.metadata.weights_problem:
        warnings = [f"Nothing here is weighted. {problem}", *warnings]
    return Section(
        "What the texts mention",
        [*lead, *base_notes(findings)],
        warnings,
        figure=by_topic.share_dots(*in_order(findings), corrected.at(order), findings.counted[order]),
        tables=[ReportTable(["Topic", "Finding", "Tags counted"], rows)],
        notes=notes,
        sheets={"Shares": pd.DataFrame(sheet | {"Audit checks": findings.audit.checks}).iloc[order]},
    )


def base_notes(findings: Findings) -> Iterator[str]:
    metadata, result = findings.metadata, findings.metadata.result
    if metadata.weight_column:
        yield (
            f"Every share, comparison and interval is weighted by “{metadata.weight_column}”, for an effective sample "
            f"size of {findings.base.effective_size:,.0f}. Counts of texts are not weighted."
        )
    if non_answers := int(result.non_answers.sum()):
        place = "are in the base, with no topic" if metadata.counts_non_answers else "are in no share"
        yield f"Non-answers, which {place}: {non_answers:,}."
    if blank := int((result.blank & ~result.non_answers).sum()):
        yield f"Blank texts, which are in no share: {blank:,}."


def headline(findings: Findings, column: int) -> str:
    """Such as "31% mention it (27 to 35), mostly negatively, and rising"."""
    share = share_cell(findings.corrected, column)
    words = f"{share.text} mention it ({share.small})"
    if not findings.is_corrected[column]:
        words = f"{percent(findings.counted[column])} are tagged with it"
    if (read := findings.sentiments) and read.read(len(findings.names))[column] >= _FEWEST_FOR_A_MOOD:
        words += f", {_mood(read, column, len(findings.names))}"
    return words + {1: ", and rising", -1: ", and falling", 0: ""}[findings.trends[1][column] if findings.period else 0]


def _mood(read: Sentiments, column: int, topics: int) -> str:
    leaning = read.leaning(topics)[column]
    is_most = read.shares(leaning, topics).value[column] > 0.5
    if leaning == NEUTRAL:
        return "mostly neutrally" if is_most else "neither clearly positively nor negatively"
    adverb, opposite = ("positively", "negatively")[::leaning]
    return f"mostly {adverb}" if is_most else f"more often {adverb} than {opposite}"


def _basis(findings: Findings) -> tuple[Sequence[str], Sequence[str]]:
    """Which texts the shares are of, and what is not corrected."""
    audit, texts = findings.audit, f"{findings.covered.sum():,} texts"
    if not findings.is_corrected.any():
        so_far = f"; there are {audit.size} so far" if audit.size else ""
        return [], [
            f"These shares of {texts} are uncorrected: they count the tagger's tags, mistakes included, and can be "
            f"many points off. Correcting them takes a random audit of at least {FEWEST_CHECKS} texts{so_far}."
        ]
    files, warnings = findings.metadata.files, []
    left_out = np.unique(findings.metadata.file_numbers[findings.population & ~findings.covered])
    covered = listed([f"“{file.name}”" for number, file in enumerate(files) if number not in left_out])
    if len(left_out):
        warnings.append(
            f"The audit does not cover {listed([f'“{files[number].name}”' for number in left_out])}, so these shares "
            f"leave out {(findings.population & ~findings.covered).sum():,} texts. The other sections count their "
            f"tags. Later files join once {FEWEST_CHECKS} of their texts are audited, or about as large a part as "
            "of the rest."
        )
    if unchecked := [name for name, done in zip(findings.names, findings.is_corrected, strict=True) if not done]:
        warnings.append(f"Uncorrected, since fewer than {FEWEST_CHECKS} checks looked for them: {listed(unchecked)}.")
    lead = f"Shares of the {texts} in {covered}, corrected by a random audit of {audit.size:,}, with 95% intervals."
    return [lead], warnings


def sentiment_section(findings: Findings) -> Section | None:
    if (read := findings.sentiments) is None or not len(read.rows):
        return None
    topics, order = len(findings.names), findings.order
    shares, counts = (
        {name: read.shares(sentiment, topics) for sentiment, name in SENTIMENT_NAMES.items()},
        read.read(topics),
    )
    rows = [
        [topic_cell(findings, c), *(share_cell(interval, c) for interval in shares.values()), Cell(f"{counts[c]:,}")]
        for c in order
    ]
    sheet: dict[str, object] = {"Topic": findings.names, "Texts read": counts}
    for name, interval in shares.items():
        sheet |= interval_columns(f"{name} share", interval)
    sampled = (counts < findings.tags.tagged.sum(axis=0)).any()
    return Section(
        "What they say about it",
        [
            "Sentiment is read from the clauses that mention each topic"
            + (f", in a random sample of up to {counts.max():,} of its texts." if sampled else ".")
        ],
        figure=by_topic.sentiment_bars(
            in_order(findings)[0], {name: interval.value[order] for name, interval in shares.items()}
        ),
        details=[ReportTable(["Topic", *shares, "Texts read"], rows)],
        notes=[
            "This is a model's reading, which the audit does not check. The table's intervals allow for sampling alone."
        ],
        sheets={"Sentiment": pd.DataFrame(sheet).iloc[order]},
    )


def rating_section(findings: Findings) -> Section | None:
    ratings, order = findings.ratings, findings.order
    if not (known := [column for column in order if not np.isnan(ratings.gap.value[column])]):
        return None
    lead, rows = [], []
    reversed_words, plain_words = (("worse", 1), ("better", -1)), (("lower", -1), ("higher", 1))
    for word, sign in reversed_words if findings.metadata.low_rating_is_best else plain_words:
        clear = [c for c in known if min(sign * ratings.gap.low[c], sign * ratings.gap.high[c]) > 0]
        clear.sort(key=lambda column: -sign * ratings.gap.value[column])
        if gaps := [f"{findings.names[column]} ({ratings.gap.value[column]:+.2f})" for column in clear]:
            lead.append(f"Associated with {word} ratings, in points of the rating: {listed(gaps)}.")
    for c in known:
        gap, low, high = ratings.gap.at(c)
        means = (Cell(f"{mean[c]:.2f}") for mean in (ratings.with_topic, ratings.without))
        rows.append([topic_cell(findings, c), *means, Cell(f"{gap:+.2f}", f"{low:+.2f} to {high:+.2f}")])
    sheet = {"Topic": findings.names, "Rated texts": ratings.texts, "Mean with": ratings.with_topic}
    sheet |= {"Mean without": ratings.without, **interval_columns("Gap", ratings.gap)}
    return Section(
        "Topics and the rating",
        lead or ["No topic is clearly associated with higher or lower ratings."],
        figure=by_topic.gap_dots(*in_order(findings), ratings.gap.at(order)),
        details=[ReportTable(["Topic", "Mean rating with it", "Without it", "Gap"], rows)],
        notes=[
            "These are associations, with 95% intervals. They don't show that a topic causes a rating, or that mending "
            "it would raise one. The tagger's mistakes tend to make gaps look smaller.",
            *["On this scale, the lowest rating is the best."] * findings.metadata.low_rating_is_best,
        ],
        sheets={"Ratings": pd.DataFrame(sheet).iloc[order]},
    )


def pairs_section(findings: Findings) -> Section | None:
    names, pairs = in_order(findings)[0], findings.pairs
    if len(names) < 2:
        return None
    lift, design_effect = pairs.lift, findings.metadata.base.size / max(1, findings.metadata.base.effective_size)
    records = [
        (names[a], names[b], round(pairs.both[a, b]), pairs.by_chance[a, b], lift[a, b])
        for a, b in combinations(range(len(names)), 2)
    ]
    sheet = pd.DataFrame(records, columns=["Topic", "Other topic", "Texts with both", "Expected by chance", "Ratio"])
    sheet = sheet.sort_values("Ratio", ascending=False)
    weighted = " (weighted)" * bool(findings.metadata.weight_column)
    lead = [
        f"{first} and {second} are in {both:,} texts together{weighted}, {ratio:.1f} times as many as by chance."
        for first, second, both, expected, ratio in sheet.itertuples(index=False)
        # Three standard deviations, since the most striking of many pairs is picked.
        if both >= _FEWEST_IN_A_PAIR
        and ratio >= _NOTABLE_LIFT
        and both - expected > 3 * np.sqrt(expected * design_effect)
    ]
    return Section(
        "Topics that occur together",
        lead[:3] or ["No two topics occur together much more often than they would by chance."],
        figure=by_topic.pair_map(names, pairs),
        notes=[
            "Of the texts tagged with a row's topic, the share that also have the column's. Long texts have more "
            "topics of every kind, and topics with similar seeds share tags."
        ],
        sheets={"Pairs": sheet},
    )


def quotes_section(findings: Findings) -> Section | None:
    points = [
        (
            topic_cell(findings, column),
            [Cell(text, SENTIMENT_NAMES[sentiment] if sentiment else "") for text, sentiment in quotes],
        )
        for column in findings.order
        if (quotes := findings.quotes[column])
    ]
    if not points:
        return None
    records = [(topic.text, quote.small, quote.text) for topic, quotes in points for quote in quotes]
    return Section(
        "Typical quotes",
        points=points,
        notes=["Sentences that earned sure tags, chosen for having the words that the topic's sentences share."],
        sheets={"Quotes": pd.DataFrame(records, columns=["Topic", "Sentiment", "Quote"])},
    )
