"""Asking a chat model about many texts, and knowing when to stop."""

import time
from collections import Counter
from itertools import compress

import numpy as np

from seedtopics.chat.answers import Answers, Pace
from seedtopics.chat.briefing import Briefing
from seedtopics.chat.client import ChatClient, UnusableReplyError, or_failure, side_by_side
from seedtopics.chat.coding import UNASKED, UNREAD, code_text
from seedtopics.chat.connection import current_connection
from seedtopics.errors import SeedtopicsError
from seedtopics.progress import OnProgress, Progress

ASKING_STEP = "Asking the chat model"
# So many texts may be left unread, or this share of them. Beyond that, the rest are no fair sample.
_FEW_TEXTS, _MOST_UNREAD = 3, 0.1
# While a run goes on, it stops only once it is so far over that share that it would hardly recover.
_LEEWAY = 10
_TEXTS_FOR_A_PACE = 10


class Asking:
    """One go at the open questions. With `again`, it is a whole file's, and asks again where a reply was of no use."""

    def __init__(self, briefing: Briefing, answers: Answers, again: bool) -> None:
        self._briefing, self._answers, self._again = briefing, answers, again
        self._asked, self._is_new = answers.open_questions(again), (answers.spans[..., 0] == UNASKED).any(axis=1)
        self._done = self._answered = self._new_failures = 0
        self._reasons: Counter[str] = Counter()

    def run(self, on_progress: OnProgress) -> None:
        rows = np.flatnonzero(self._asked.any(axis=1))
        if len(rows):
            # Texts that failed before go last, and stop nothing early: they may be the few that always do.
            self._ask(rows[np.argsort(~self._is_new[rows], kind="stable")].tolist(), on_progress)
        unread, total = int(self._answers.unread.sum()), len(self._answers.texts)
        if self._again and unread and (unread == total or unread > max(_FEW_TEXTS, _MOST_UNREAD * total)):
            raise self._too_many(unread, total)

    def _ask(self, rows: list[int], on_progress: OnProgress) -> None:
        def go_on() -> bool:
            on_progress(Progress(ASKING_STEP, self._done, len(rows)))
            if self._new_failures > (_LEEWAY + _MOST_UNREAD * self._done if self._answered else _FEW_TEXTS):
                raise self._too_many(self._reasons.total(), self._done)
            return self._answered > 0

        with ChatClient(current_connection(), self._briefing.model) as client:
            started = time.monotonic()
            side_by_side(lambda row: self._code(client, row), rows, self._keep, go_on)
        if self._asked[rows].all() and len(rows) >= _TEXTS_FOR_A_PACE:
            self._answers.record(Pace((time.monotonic() - started) / len(rows), client.tokens / len(rows)))

    def _code(self, client: ChatClient, row: int) -> np.ndarray | UnusableReplyError:
        topics, asked = self._answers.topics, self._asked[row]
        wanted, others = list(compress(topics, asked)), list(compress(topics, ~asked))
        return or_failure(code_text, client, self._briefing, self._answers.texts[row], wanted, others)

    def _keep(self, results: list[tuple[int, np.ndarray | UnusableReplyError]]) -> None:
        for row, result in results:
            self._done += 1
            if isinstance(result, UnusableReplyError):
                self._answers.spans[row, self._asked[row]] = UNREAD, 0
                self._reasons[result.reason] += 1
                self._new_failures += int(self._is_new[row])
            else:
                self._answers.spans[row, self._asked[row]] = result
                self._answered += 1
        rows = np.array([row for row, _ in results], int)
        self._answers.store(rows, self._asked[rows])

    def _too_many(self, unread: int, total: int) -> SeedtopicsError:
        ((reason, _),) = self._reasons.most_common(1)
        return SeedtopicsError(
            f"Stopped, since {unread:,} of {total:,} texts got no usable answer, mostly because the chat model "
            f"{reason}; check the server, or choose a more capable model."
        )
