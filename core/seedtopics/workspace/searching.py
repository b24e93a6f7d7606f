"""Finding and naming topics in some texts, by a draft or by LDA. The pages' jobs and the command all do it here."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from seedtopics.cache import Cache
from seedtopics.chat.client import UnusableReplyError
from seedtopics.chat.proposing import Proposer
from seedtopics.codebook.library import library_packs
from seedtopics.codebook.topics import Codebook, Topic
from seedtopics.discovery.candidates import Candidate, grouped_like, library_candidates, proposed_candidates
from seedtopics.discovery.claims import Claims
from seedtopics.discovery.draft import Draft
from seedtopics.discovery.drafting import DRAFT_PLAN, MOST_CHARACTERS, USUAL_COUNT, Drafter
from seedtopics.discovery.pipeline import discover
from seedtopics.discovery.reasons import MOST_REASONS, reasons, remarks_about
from seedtopics.discovery.remarks import Remarks
from seedtopics.discovery.topics import DRAFT, TOO_FEW_WORDS, Found, check_request, sampling_notes
from seedtopics.errors import SeedtopicsError
from seedtopics.naming.judge import Judge
from seedtopics.naming.namer import Namer
from seedtopics.naming.names import CHAT_METHOD, TopicName, rankings
from seedtopics.naming.topic_terms import TopicTerms
from seedtopics.progress import OnProgress
from seedtopics.tagging.settings import Settings
from seedtopics.text.sample import TextSample
from seedtopics.text.stop_words import is_content_word

_CLAIMS_A_TOPIC, _FEWEST_WORDS = 2.5, 3
_TERMS_TO_NAME = 10
_NOTHING_RECURS = "No claim comes up often enough in these texts to be a topic; add more, or check the text column."


@dataclass(frozen=True)
class Search:
    """A search for topics in some texts. `method` is `DRAFT`, or one of LDA's inputs. `ratings` are by row, if any.

    A `chat_model`, by name, proposes a draft's topics in place of the library, and adds its names to any search's.
    """

    texts: Sequence[str]
    method: str
    settings: Settings
    cache: Cache
    on_progress: OnProgress
    titles: Mapping[str, float] = field(default_factory=dict)
    ranker_weights: Mapping[str, float] | None = None
    ratings: Sequence[float] = ()
    packs: Mapping[str, Codebook] | None = None
    chat_model: str | None = None

    @cached_property
    def sample(self) -> TextSample:
        return TextSample(self.texts, self.settings.language, MOST_CHARACTERS if self.method == DRAFT else np.inf)

    def run(self, count: int | None, seed: int, known: Codebook) -> tuple[Found, list[TopicName]]:
        """Return topics and their names. A draft proposes none that is `known`."""
        found, labels = self._run(count, seed, known)
        if not self._proposer:
            return found, labels
        try:
            names = self._proposer.names([(topic.terms[:_TERMS_TO_NAME], topic.examples) for topic in found.kept])
        except UnusableReplyError as error:
            return replace(found, notes=[*found.notes, f"Asked for more names, the chat model {error.reason}."]), labels
        scored = {topic.id: [(name, 0.0) for name in each] for topic, each in zip(found.kept, names, strict=True)}
        return found, [
            *labels,
            *(replace(name, new=None) for name in rankings(scored, CHAT_METHOD, self.settings.language)),
        ]

    def _run(self, count: int | None, seed: int, known: Codebook) -> tuple[Found, list[TopicName]]:
        if self.method != DRAFT:
            encoder = self._models.encoder_used
            found = discover(self.sample, count, seed, self.method, encoder, self.cache, self.on_progress)
            return found, self.namer(found.topics).retrieved({topic.id for topic in found.aside})
        check_request(count, seed)
        if not _has_words(self.sample):
            raise SeedtopicsError(TOO_FEW_WORDS)
        drafter, wanted = self._drafter(self.sample), count or USUAL_COUNT
        chooser = drafter.chooser(known, self._sample_ratings())
        candidates = self._candidates(drafter.remarks, max(wanted, USUAL_COUNT), known=known.names)
        chosen = drafter.chosen(candidates, chooser, wanted, DRAFT_PLAN)
        if not chosen and self.chat_model:
            raise SeedtopicsError(
                "The texts bear out no new topic of the chat model's; draft without it, or try another."
            )
        if not chosen:
            raise SeedtopicsError("Your topics have all that comes up often." if len(known) else _NOTHING_RECURS)
        found, labels = drafter.written_up(chosen, chooser.taken)
        fewer = f"These texts bear out {len(chosen)} of the {count} topics that were asked for."
        notes = [*sampling_notes(self.sample), *[fewer] * (len(chosen) < (count or 0))]
        if self.chat_model:
            notes.append(
                f"The chat model proposed {len(candidates)} topics. Our reader counted them, and kept {len(chosen)}."
            )
        return replace(found, notes=notes), labels

    def within(self, topics: Sequence[Topic], side: int = 0, count: int | None = None) -> tuple[Found, list[TopicName]]:
        """Return the reasons inside a topic or a group, whose evidence the texts are. There may be none."""
        check_request(count, 0)
        if not _has_words(self.sample):
            return Found([], [], [], Draft([])), []
        about = remarks_about(self._drafter(self.sample).remarks, topics)
        drafter, most = self._drafter(TextSample(about, self.settings.language)), count or MOST_REASONS
        whole = topics[0] if len(topics) == 1 else Topic(topics[0].group)
        chosen = reasons(drafter, self._candidates(drafter.remarks, 3 * most, whole), topics, side, most)
        group = whole.group or whole.name
        for each in chosen:
            each.candidate = replace(each.candidate, topic=replace(each.candidate.topic, group=group))
        found, labels = drafter.written_up(chosen)
        return replace(found, notes=sampling_notes(self.sample)), labels

    def namer(self, topics: Sequence[TopicTerms], only: Mapping[str, Sequence[str]] | None = None) -> Namer:
        return Namer(topics, self._judge, self.settings.language, self.sample, self.titles, self.ranker_weights, only)

    @cached_property
    def _models(self) -> Settings:
        return self.settings.for_texts(self.sample.corpus)

    @cached_property
    def _judge(self) -> Judge:
        return Judge(self._models.encoder_used, self._models.reader(), self.cache, self.on_progress)

    @property
    def _proposer(self) -> Proposer | None:
        return Proposer(self.chat_model, self.cache, self.on_progress) if self.chat_model else None

    def _drafter(self, sample: TextSample) -> Drafter:
        remarks = Remarks.of(sample, lambda texts: self._judge.embed(texts, "Reading the remarks"))
        reader = self._models.reader()
        assert reader, "the default preset has a reader in every language"
        return Drafter(remarks, reader, self._models.head.claim, self.namer, self.cache, self.on_progress)

    def _candidates(
        self, remarks: Remarks, wanted: int, within: Topic | None = None, known: Sequence[str] = ()
    ) -> list[Candidate]:
        """Return the library's, which is in English, and the texts' own claims; or else a chat model's."""
        if self._proposer:
            return proposed_candidates(self._proposer.topics(remarks.sample.texts, 2 * wanted, within, known))
        written = library_candidates(remarks, self.packs or library_packs()) if self.settings.language == "en" else []
        own = Claims(remarks, within).candidates(round(_CLAIMS_A_TOPIC * wanted * (1 if written else 2)))
        return [*written, *grouped_like(own, written, remarks)]

    def _sample_ratings(self) -> np.ndarray:
        """Return each sampled text's lowest rating, or NaN."""
        by_text: dict[str, float] = {}
        for text, rating in zip(self.texts, self.ratings, strict=False):
            by_text[text] = float(np.fmin(rating, by_text.get(text, np.nan)))
        return np.array([by_text.get(text, np.nan) for text in self.sample.texts])


def _has_words(sample: TextSample) -> bool:
    return sum(is_content_word(sample.sentences.vocabulary, sample.language)) >= _FEWEST_WORDS
