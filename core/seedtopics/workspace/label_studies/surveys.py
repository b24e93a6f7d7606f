"""A study as its raters meet it: following a link, being dealt questions, and answering them."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import chain
from random import Random

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from seedtopics.errors import SeedtopicsError
from seedtopics.study.assignment import Dealer, LabelKey
from seedtopics.study.design import SCALE, rated_as
from seedtopics.workspace.label_studies.studies import require_study
from seedtopics.workspace.label_studies.tallies import given_counts, held_counts, tallying
from seedtopics.workspace.store.database import Workspace
from seedtopics.workspace.store.schema import Answer, Link, Rater, Study

MOST_RATERS = 2000


class UnknownLinkError(SeedtopicsError):
    def __init__(self) -> None:
        super().__init__("This link is incomplete, or has been withdrawn. Ask whoever sent it for a new one.")


class ClosedError(SeedtopicsError):
    def __init__(self) -> None:
        super().__init__("This survey has closed. The answers that you gave before then were saved. Thank you.")


class Survey:
    """One rater's questions, each a list of answers in the order that they are shown."""

    def __init__(self, session: Session, link: Link, study: Study, device: str) -> None:
        self._session, self._link, self.study = session, link, study
        self.is_shared = link.kind == "shared"
        self._device = device if self.is_shared else ""
        self._rater = session.scalar(select(Rater).filter_by(link_id=link.id, device=self._device))
        self.questions: list[list[Answer]] = []
        if self._rater:
            for answer in session.scalars(select(Answer).filter_by(rater_id=self._rater.id).order_by(Answer.id)):
                if answer.question > len(self.questions):
                    self.questions.append([])
                self.questions[-1].append(answer)

    @property
    def unfinished(self) -> int | None:
        """The number, from 1, of the first question that lacks an answer."""
        return next(
            (answer.question for question in self.questions for answer in question if answer.rating is None), None
        )

    @property
    def has_more(self) -> bool:
        return not self._seen.issuperset(Dealer(self.study.design, {}).labels)

    def deal(self) -> None:
        """Add a survey's worth of questions, unless some are still open: a double click deals once."""
        if self.unfinished:
            return
        rater = self._rater or self._new_rater()
        counts = given_counts(self._session, self.study) + held_counts(self._session, self.study)
        for slots in Dealer(self.study.design, counts).deal(Random(), self._seen):
            number = len(self.questions) + 1
            self.questions.append([Answer(rater_id=rater.id, question=number, **slot._asdict()) for slot in slots])
            self._session.add_all(self.questions[-1])

    def answer(self, question: int, ratings: Mapping[int, int]) -> None:
        """Record ratings, which are by a label's place in the question, from 0. They replace any earlier ones."""
        answers = self.questions[question - 1] if 0 < question <= len(self.questions) else []
        fits = all(place in range(len(answers)) and rating in SCALE for place, rating in ratings.items())
        if not (self._rater and answers and fits):
            raise SeedtopicsError("This answer does not belong to your survey. Open your link again to go on.")
        with tallying(self._session, self.study.id, self._rater, list(chain.from_iterable(self.questions))):
            for place, rating in ratings.items():
                answers[place].rating = rating

    @property
    def _seen(self) -> set[LabelKey]:
        return {(answer.topic_id, rated_as(answer.label)) for question in self.questions for answer in question}

    def _new_rater(self) -> Rater:
        if self.is_shared and not self._device:
            raise SeedtopicsError(
                "This survey needs a cookie to keep your place. Allow cookies, and open the link again."
            )
        if (self._session.scalar(select(func.count(Rater.id)).filter_by(link_id=self._link.id)) or 0) >= MOST_RATERS:
            raise SeedtopicsError("This survey has all the raters that it can take. Thank you.")
        self._rater = Rater(link_id=self._link.id, device=self._device)
        self._session.add(self._rater)
        self._session.flush()
        return self._rater


@contextmanager
def visiting(workspace: Workspace, token: str, device: str = "", as_analyst: bool = False) -> Iterator[Survey]:
    """Yield a link's survey, which is saved when the block ends. `device` tells apart the raters of a shared link."""
    with workspace.transaction() as session:
        link = session.scalar(select(Link).filter_by(token=token, revoked=False))
        if link is None or (link.kind == "analyst") != as_analyst:
            raise UnknownLinkError
        if (study := session.get_one(Study, link.study_id)).state != "open":
            raise ClosedError
        yield Survey(session, link, study, device)


def coverage(workspace: Workspace, study: Study) -> Dealer:
    """Return a dealer that knows the ratings so far, to ask what is still needed."""
    with workspace.transaction() as session:
        counts = given_counts(session, require_study(session, study.id))
    return Dealer(study.design, counts)
