"""Asking a reader about a matrix of sentences and topics."""

from collections.abc import Sequence

import torch

from seedtopics.cache import Cache
from seedtopics.codebook.topics import Codebook
from seedtopics.progress import OnProgress, ignore_progress
from seedtopics.readers.protocol import Reader
from seedtopics.tagging.heads import Head
from seedtopics.text.emoji_names import name_emoji

READING_STEP = "Asking the reader"


class Inquiry:
    """An `Ask` about these sentences and topics. Without a reader, every pair that would be read is undecided."""

    def __init__(
        self,
        reader: Reader | None,
        head: Head,
        sentences: Sequence[str],
        codebook: Codebook,
        cache: Cache,
        on_progress: OnProgress,
    ) -> None:
        self._reader, self._cache, self._on_progress = reader, cache, on_progress
        self._sentences, self._claims, self._unread = sentences, list(map(head.claim, codebook)), head.scales.unread

    def __call__(self, attention: torch.Tensor) -> torch.Tensor:
        return self.attended(self.verdicts(attention > 0), attention)

    def attended(self, verdicts: torch.Tensor, attention: torch.Tensor) -> torch.Tensor:
        """Fade the verdicts in with attention, so that a score does not jump where reading starts."""
        return self._unread + attention * (verdicts - self._unread)

    def verdicts(self, wanted: torch.Tensor) -> torch.Tensor:
        """Return the wanted pairs' verdicts, and 0 for the others. Both are (sentences, topics)."""
        verdicts = torch.zeros(wanted.shape)
        if self._reader:
            texts = self._sentences if self._reader.reads_whole_texts else name_emoji(self._sentences)
            pairs = [(texts[row], self._claims[column]) for column, row in wanted.T.nonzero().tolist()]
            read = self._reader.verdicts(pairs, self._cache, READING_STEP, self._on_progress)
            verdicts.T[wanted.T] = torch.from_numpy(read).float()
        return verdicts

    def polarities(self) -> torch.Tensor:
        """Return the log-odds that each topic's first statement is praise, against a complaint."""
        if self._reader is None:
            return torch.zeros(len(self._claims))
        firsts = [(claim.statements[0], "experience") for claim in self._claims]
        return torch.from_numpy(self._reader.polarities(firsts, self._cache, READING_STEP, ignore_progress)).float()
