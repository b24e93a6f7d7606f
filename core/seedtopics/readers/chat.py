"""A reader that is the analyst's chat model: it gets the codebook and one whole text, and quotes what shows a topic."""

from collections.abc import Sequence

import numpy as np

from seedtopics.cache import Cache
from seedtopics.chat.answers import Answers
from seedtopics.chat.asking import Asking
from seedtopics.chat.briefing import Briefing
from seedtopics.chat.coding import ABSENT
from seedtopics.codebook.topics import Codebook
from seedtopics.hashing import content_hash
from seedtopics.progress import OnProgress, Progress
from seedtopics.readers.protocol import Claim, Reader

# It says yes or no, and nothing of how sure it is. A text that it did not read is undecided.
_SURE = 4.0


class ChatReader(Reader):
    """Answers claims that stand for this codebook's topics."""

    reads_whole_texts = True

    def __init__(self, briefing: Briefing, codebook: Codebook, language: str) -> None:
        self._briefing, self._codebook, self._language = briefing, codebook, language
        self._latest: Answers | None = None

    @property
    def identity(self) -> str:
        return content_hash([self._briefing.key(topic) for topic in self._codebook])

    def load(self, on_progress: OnProgress) -> None:
        """Do nothing, so that stored answers serve without a server."""

    def seconds(self, pairs: int, tokens_a_text: float, operations_a_second: float) -> float:
        """Return 0, since the work is not this machine's. `Answers.pace` has the server's speed."""
        return 0

    def read_ahead(self, texts: Sequence[str], cache: Cache, on_progress: OnProgress) -> None:
        if cache.keeps_anything:
            self.answers(texts, cache, on_progress, again=True)

    def verdicts(
        self, pairs: Sequence[tuple[str, Claim]], cache: Cache, step: str, on_progress: OnProgress
    ) -> np.ndarray:
        texts, columns = [text for text, _ in pairs], {id: column for column, id in enumerate(self._codebook.ids)}
        answers = self.answers(texts, cache, lambda now: on_progress(Progress(step, now.done, now.total)))
        starts = answers.spans[_rows(answers, texts), [columns[claim.topic.id] for _, claim in pairs if claim.topic], 0]
        return np.select([starts >= 0, starts == ABSENT], [_SURE, -_SURE]).astype(np.float32)

    def quotes(self, texts: Sequence[str], cache: Cache, on_progress: OnProgress) -> np.ndarray:
        answers = self.answers(texts, cache, on_progress)
        return answers.spans[_rows(answers, texts)]

    def answers(self, texts: Sequence[str], cache: Cache, on_progress: OnProgress, again: bool = False) -> Answers:
        """Return the answers about the distinct texts, asking for those that the cache lacks."""
        distinct = list(dict.fromkeys(texts))
        # Verdicts and quotes come from one reading, even where nothing is cached.
        if self._latest is None or self._latest.texts != distinct:
            self._latest = Answers(self._briefing, distinct, self._codebook.topics, self._language, cache)
        Asking(self._briefing, self._latest, again).run(on_progress)
        return self._latest


def _rows(answers: Answers, texts: Sequence[str]) -> list[int]:
    rows = {text: row for row, text in enumerate(answers.texts)}
    return [rows[text] for text in texts]
