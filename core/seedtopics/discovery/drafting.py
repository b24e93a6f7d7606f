"""Drafting: texts in, a codebook of groups and sided topics out, with ranked names."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from sklearn.preprocessing import normalize

from seedtopics.codebook.topics import Codebook
from seedtopics.discovery.coherence import coherences, passages
from seedtopics.discovery.draft import Draft, DraftTopic, capitalised
from seedtopics.discovery.remarks import Embed, Remarks
from seedtopics.discovery.themes import Theme, Themes, grouped
from seedtopics.discovery.topics import TOO_FEW_WORDS, Found, FoundTopic, check_request, sampling_notes
from seedtopics.discovery.wording import Wording
from seedtopics.errors import SeedtopicsError
from seedtopics.naming.namer import Namer
from seedtopics.naming.names import TopicName, name_stems, top_names
from seedtopics.naming.topic_terms import TopicTerms
from seedtopics.progress import OnProgress, Progress
from seedtopics.text.sample import TextSample

# Of the texts that a draft reads, and of those that it is tried on. More would change it little.
MOST_CHARACTERS, _TRIAL_CHARACTERS, _TRIAL_TEXTS = 1_000_000, 200_000, 2000
_USUAL_COUNT, _REMARKS_A_TOPIC, _FEWEST_SUGGESTED = 20, 40, 4
# The cosine between two topics' seeds, from which they are one topic.
_NEARLY_THE_SAME = 0.62


@dataclass(frozen=True)
class Drafter:
    """`namer` takes topics and their only candidates, by id. `tag` gives (texts, topics) of a quick run."""

    embed: Embed
    namer: Callable[[Sequence[TopicTerms], Mapping[str, Sequence[str]]], Namer]
    tag: Callable[[Sequence[str], Codebook], np.ndarray]
    on_progress: OnProgress

    def draft(self, sample: TextSample, count: int | None, seed: int, known: Codebook) -> tuple[Found, list[TopicName]]:
        """A topic that nearly repeats a `known` one is set aside."""
        check_request(count, seed)
        themes, notes = Themes(Remarks.of(sample, self.embed)), sampling_notes(sample)
        if not themes.most:
            raise SeedtopicsError(TOO_FEW_WORDS)
        self.on_progress(Progress("Finding themes", 0, 1))
        suggested = int(np.clip(len(themes.remarks.words) // _REMARKS_A_TOPIC, _FEWEST_SUGGESTED, _USUAL_COUNT))
        groups = grouped(themes.found(min(count or suggested, themes.most), seed))
        by_id = {str(number): theme for number, theme in enumerate((t for group in groups for t in group), start=1)}
        if count and len(by_id) < count:
            notes.append(f"These texts have words enough for {len(by_id)} of the {count} topics that were asked for.")

        wording, heads = Wording(themes.remarks, sample), [_terms(f"group {n}", each) for n, each in enumerate(groups)]
        terms = [_terms(id, [theme]) for id, theme in by_id.items()]
        offered = {id: wording.names(theme) for id, theme in by_id.items()}
        offered |= {head.id: wording.group_names(group) for head, group in zip(heads, groups, strict=True)}
        labels = self.namer([*terms, *heads], offered).retrieved({head.id for head in heads})
        names = {id: capitalised(name) for id, name in top_names(labels).items()}
        group_names = [
            names[head.id] if len(group) > 1 else "" for head, group in zip(heads, groups, strict=True) for _ in group
        ]
        topics = [
            DraftTopic(id, names[id], group, wording.description(theme), theme.seeds, wording.examples(theme))
            for (id, theme), group in zip(by_id.items(), group_names, strict=True)
        ]
        draft = self._tried([replace(t, joins=_repeated(t, known, themes)) for t in topics], known, sample)
        found = _found(terms, draft, sample)
        return Found(found, notes, [], draft), [label for label in labels if label.topic_id in by_id]

    def _tried(self, topics: list[DraftTopic], known: Codebook, sample: TextSample) -> Draft:
        lengths = np.cumsum([len(text) for text in sample.texts[:_TRIAL_TEXTS]])
        texts, new = sample.texts[: 1 + np.searchsorted(lengths[:-1], _TRIAL_CHARACTERS)], Draft(topics).new
        tagged = self.tag(texts, Codebook([*known, *(topic.topic() for topic in new)]))
        places = {t.id: np.flatnonzero(has).tolist() for t, has in zip(new, tagged.T[len(known) :], strict=True)}
        covered = np.flatnonzero(tagged[:, : len(known)].any(axis=1)).tolist()
        return Draft([replace(topic, tagged=places.get(topic.id, [])) for topic in topics], len(texts), covered)


def _terms(id: str, themes: Sequence[Theme]) -> TopicTerms:
    """Several themes go by their subjects."""
    weights = defaultdict[str, float](float)
    for theme in themes:
        whole = theme.subject if theme.subject and len(themes) > 1 else theme
        for term, merit in whole.terms.items():
            weights[term.replace(" ", "_")] += merit * (1 + len(theme.remarks))
    best = sorted(weights, key=lambda term: -weights[term])[:100]
    return TopicTerms(id, best, [round(weights[term] / sum(weights.values()), 5) for term in best])


def _repeated(topic: DraftTopic, known: Codebook, themes: Themes) -> str | None:
    if not len(known):
        return None
    language, lists = themes.remarks.words.language, [topic.seeds, *(each.terms for each in known)]
    own, *others = normalize([themes.centred([term.lower() for term in terms]).mean(axis=0) for terms in lists])
    nearness = np.array(others) @ own + [
        name_stems(name, language) == name_stems(topic.name, language) for name in known.names
    ]
    return known.ids[nearness.argmax()] if nearness.max() >= _NEARLY_THE_SAME else None


def _found(terms: list[TopicTerms], draft: Draft, sample: TextSample) -> list[FoundTopic]:
    words = list({term for topic in terms for term in topic.terms})
    measured = coherences([topic.terms for topic in terms], passages(sample, words, by_sentence=True))
    return [
        FoundTopic(
            **vars(topic),
            coherence=None if np.isnan(coherence) else round(float(coherence), 3),
            size=len(drafted.tagged) / draft.texts,
            examples=drafted.examples,
            distinctive=drafted.seeds,
            set_aside=bool(drafted.joins),
        )
        for topic, drafted, coherence in zip(terms, draft.topics, measured, strict=True)
    ]
