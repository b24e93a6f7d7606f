"""Finding and naming topics in some texts, by a draft or by LDA. The page's job and the command both do it here."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from seedtopics.cache import Cache
from seedtopics.codebook.topics import Codebook
from seedtopics.discovery.drafting import MOST_CHARACTERS, Drafter
from seedtopics.discovery.pipeline import discover
from seedtopics.discovery.topics import DRAFT, Found
from seedtopics.naming.judge import Judge
from seedtopics.naming.namer import Namer
from seedtopics.naming.names import TopicName
from seedtopics.naming.topic_terms import TopicTerms
from seedtopics.pretrained.encoder import load_encoder
from seedtopics.progress import OnProgress, Progress
from seedtopics.tagging.fit import Fit
from seedtopics.tagging.settings import Settings
from seedtopics.text.sample import TextSample


@dataclass(frozen=True)
class Search:
    """A search for topics in some texts. `method` is `DRAFT`, or one of LDA's inputs."""

    texts: Iterable[str]
    method: str
    settings: Settings
    cache: Cache
    on_progress: OnProgress
    titles: Mapping[str, float] = field(default_factory=dict)
    ranker_weights: Mapping[str, float] | None = None

    @cached_property
    def sample(self) -> TextSample:
        return TextSample(self.texts, self.settings.language, MOST_CHARACTERS if self.method == DRAFT else np.inf)

    @cached_property
    def _models(self) -> Settings:
        return self.settings.for_texts(self.sample.corpus)

    def run(self, count: int | None, seed: int, known: Codebook) -> tuple[Found, list[TopicName]]:
        if self.method == DRAFT:
            return Drafter(self._embed, self.namer, self._tag, self.on_progress).draft(self.sample, count, seed, known)
        found = discover(self.sample, count, seed, self.method, self._models.encoder_used, self.cache, self.on_progress)
        return found, self.namer(found.topics).retrieved({topic.id for topic in found.aside})

    def namer(self, topics: Sequence[TopicTerms], only: Mapping[str, Sequence[str]] | None = None) -> Namer:
        settings = self._models
        judge = Judge(settings.encoder_used, settings.reader(), self.cache, self.on_progress)
        return Namer(topics, judge, settings.language, self.sample, self.titles, self.ranker_weights, only)

    def _embed(self, texts: Sequence[str]) -> np.ndarray:
        encoder = load_encoder(self._models.encoder_used, self.on_progress)
        return encoder.embed(texts, self.cache, "Reading the remarks", self.on_progress).numpy()

    def _tag(self, texts: Sequence[str], codebook: Codebook) -> np.ndarray:
        def report(progress: Progress) -> None:
            self.on_progress(Progress("Trying the draft", progress.done, progress.total))

        quick = Settings("fast", language=self.settings.language, encoder=self._models.encoder)
        fit = Fit.of(quick.corpus(texts), codebook, quick, self.cache, report)
        return fit.tag(fit.base, report).tagged
