"""Who rated in a study, how far each has got, and whose ratings count."""

from dataclasses import dataclass

from sqlalchemy import case, func, select
from sqlalchemy.orm import Session

from seedtopics.errors import SeedtopicsError
from seedtopics.workspace.label_studies.tallies import careless_ids, tallying
from seedtopics.workspace.store.database import Workspace
from seedtopics.workspace.store.schema import Answer, Link, Rater


@dataclass(frozen=True)
class RaterProgress:
    """How far a rater has got.

    `alias` stands for them in files, and `name` is that of their personal link. `ratings` has no distractors.
    """

    id: int
    alias: str
    name: str
    topics: int
    finished_topics: int
    ratings: int
    careless: bool
    excluded: bool

    @property
    def finished(self) -> bool:
        return self.finished_topics == self.topics


def list_raters(workspace: Workspace, study_id: int) -> list[RaterProgress]:
    """Return a study's raters, in the order in which they started."""
    open_topics = func.count(case((Answer.rating.is_(None), Answer.question)).distinct())
    ratings = func.count(Answer.rating).filter(~Answer.distractor)
    query = select(Rater.id, Link.name, func.max(Answer.question), open_topics, ratings, Rater.excluded)
    query = query.select_from(Rater).join(Link).join(Answer).where(Link.study_id == study_id)
    with workspace.transaction() as session:
        rows = session.execute(query.group_by(Rater.id).order_by(Rater.id)).all()
        known_as, careless = aliases(session, study_id), careless_ids(session, Link.study_id == study_id)
    return [
        RaterProgress(id, known_as[id], name, topics, topics - unfinished, given, id in careless, excluded)
        for id, name, topics, unfinished, given, excluded in rows
    ]


def count_excluded(workspace: Workspace, study_id: int) -> int:
    with workspace.transaction() as session:
        excluded = select(func.count(Rater.id)).join(Link).where(Link.study_id == study_id, Rater.excluded)
        return session.scalar(excluded) or 0


def aliases(session: Session, study_id: int) -> dict[int, str]:
    """Return each rater's alias, by id. Excluding a rater changes nobody's number."""
    rows = session.execute(select(Rater.id, Link.kind).join(Link).filter_by(study_id=study_id).order_by(Rater.id))
    return {id: "analyst" if kind == "analyst" else f"rater {number}" for number, (id, kind) in enumerate(rows, 1)}


def set_excluded(workspace: Workspace, rater_id: int, excluded: bool) -> None:
    """Exclude a rater or take them back. Excluded ratings stay stored but don't count, and are dealt to others."""
    with workspace.transaction() as session:
        if (rater := session.get(Rater, rater_id)) is None:
            raise SeedtopicsError("This rater's study has been deleted; choose another.")
        answers = session.scalars(select(Answer).filter_by(rater_id=rater_id).order_by(Answer.id)).all()
        with tallying(session, session.get_one(Link, rater.link_id).study_id, rater, answers):
            rater.excluded = excluded
