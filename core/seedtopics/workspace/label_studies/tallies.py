"""How many ratings each label of a study has, or is about to get, without reading the answers of past raters."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta

from sqlalchemy import ColumnElement, exists, func, insert, select, update
from sqlalchemy.orm import Session

from seedtopics.study.assignment import Dealer, LabelKey
from seedtopics.study.design import RATINGS_NEEDED, rated_as
from seedtopics.study.scoring import is_careless
from seedtopics.workspace.store.schema import Answer, Link, Rater, Study, Tally, now

# After this long, labels that a rater has not answered are dealt to others.
_HELD_FOR = timedelta(minutes=30)
# Only the latest are held, however many press Start and leave: enough to finish the study twice over.
_HELD_A_LABEL = 2 * RATINGS_NEEDED


def given_counts(session: Session, study: Study) -> Counter[LabelKey]:
    """Count each label's ratings from raters who are neither careless nor excluded."""
    stored = session.execute(select(Tally.topic_id, Tally.key, Tally.ratings).filter_by(study_id=study.id))
    return Counter({(topic_id, key): ratings for topic_id, key, ratings in stored}) or _first_count(session, study)


def held_counts(session: Session, study: Study) -> Counter[LabelKey]:
    """Count the ratings that raters who are neither careless nor excluded were dealt lately, and have yet to give."""
    # As a join, this would have SQLite go through all the study's raters, and not the index of open answers.
    is_welcome = exists().where(
        Rater.id == Answer.rater_id, ~Rater.excluded, Link.id == Rater.link_id, ~Link.revoked, Link.study_id == study.id
    )
    held = session.execute(
        select(Answer.rater_id, Answer.topic_id, Answer.label)
        .where(Answer.rating.is_(None), Answer.created_at > now() - _HELD_FOR, ~Answer.distractor, is_welcome)
        .order_by(Answer.created_at.desc())
        .limit(_HELD_A_LABEL * len(study.design.asked_labels))
    ).all()
    careless = careless_ids(session, Rater.id.in_({rater_id for rater_id, _, _ in held}))
    return Counter((topic_id, rated_as(label)) for rater_id, topic_id, label in held if rater_id not in careless)


@contextmanager
def tallying(session: Session, study_id: int, rater: Rater, answers: Sequence[Answer]) -> Iterator[None]:
    """Surround any change to a rater or to their ratings. `answers` are all theirs, in order."""
    before = _counted(rater, answers)
    yield
    after = _counted(rater, answers)
    for topic_id, key in before ^ after:
        tally = update(Tally).filter_by(study_id=study_id, topic_id=topic_id, key=key)
        session.execute(tally.values(ratings=Tally.ratings + (1 if (topic_id, key) in after else -1)))


def careless_ids(session: Session, among: ColumnElement[bool]) -> set[int]:
    """Return the ids of the careless raters. `among` is a condition on raters or their links."""
    rated = select(Rater.id, Answer.topic_id, Answer.label, Answer.rating).select_from(Answer).join(Rater).join(Link)
    by_rater: dict[int, dict[LabelKey, int]] = defaultdict(dict)
    for id, topic_id, label, rating in session.execute(rated.where(among, Answer.distractor).order_by(Answer.id)):
        if rating is not None:
            by_rater[id][topic_id, label] = rating
    return {id for id, ratings in by_rater.items() if is_careless(ratings.values())}


def _counted(rater: Rater, answers: Sequence[Answer]) -> set[LabelKey]:
    distractors = {(a.topic_id, a.label): a.rating for a in answers if a.distractor and a.rating is not None}
    if rater.excluded or is_careless(distractors.values()):
        return set()
    return {(a.topic_id, rated_as(a.label)) for a in answers if not a.distractor and a.rating is not None}


def _first_count(session: Session, study: Study) -> Counter[LabelKey]:
    """Count and store a study's tallies. A new, imported or upgraded study has none until they are asked for."""
    in_study = Link.study_id == study.id
    rows = session.execute(
        select(Answer.topic_id, Answer.label, func.count(Answer.rating))
        .join(Rater)
        .join(Link)
        .where(in_study, ~Answer.distractor, ~Rater.excluded, Rater.id.not_in(careless_ids(session, in_study)))
        .group_by(Answer.topic_id, Answer.label)
    )
    counts = Counter(dict.fromkeys(Dealer(study.design, {}).labels, 0))
    for topic_id, label, ratings in rows:
        counts[topic_id, rated_as(label)] += ratings
    if tallies := [{"study_id": study.id, "topic_id": id, "key": key, "ratings": n} for (id, key), n in counts.items()]:
        session.execute(insert(Tally), tallies)
    return counts
