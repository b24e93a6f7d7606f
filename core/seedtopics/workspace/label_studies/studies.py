"""A project's label studies, as their owner handles them: drafting, opening, inviting, and reading the ratings."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any, NamedTuple

import pandas as pd
from sqlalchemy import delete, func, select, update
from sqlalchemy.orm import Session

from seedtopics.errors import SeedtopicsError
from seedtopics.naming.names import TopicName
from seedtopics.naming.topic_terms import typical_texts
from seedtopics.study.design import PASSAGES, Design, StudyTopic, rated_as
from seedtopics.study.files import RATING_COLUMNS, ratings_frame
from seedtopics.text.sample import TextSample
from seedtopics.workspace.discoveries import codebook_id
from seedtopics.workspace.files import list_files, load_texts, text_sources
from seedtopics.workspace.label_studies.raters import aliases
from seedtopics.workspace.password import HOW_TO_SET, stored_password
from seedtopics.workspace.projects import get_project
from seedtopics.workspace.store.database import Workspace, require_project
from seedtopics.workspace.store.schema import Answer, Discovery, Link, Rater, Study, new_id, new_token

OWN_METHOD = "own"
SEEDS = 5


class Invited(NamedTuple):
    """Names that got no link of their own, since they had one, and names that go on as an earlier rater."""

    repeated: list[str]
    resumed: list[str]


def discovered_design(discovery: Discovery) -> Design:
    """Return a design for a search's topics, with the coherent ones chosen."""
    topics = [
        StudyTopic(
            topic.id,
            topic.terms,
            passages=topic.examples[:PASSAGES],
            included=not topic.set_aside,
            seeds=topic.distinctive,
            codebook_id=codebook_id(discovery, topic),
        )
        for topic in discovery.found.topics
    ]
    return _design(topics, discovery.labels, discovery.inputs["settings"]["language"])


def imported_design(
    workspace: Workspace, project_id: str, topics: list[StudyTopic], labels: list[TopicName], find_passages: bool
) -> Design:
    """Return a design for given topics. With `find_passages`, one that has none gets its most typical texts."""
    known, language = {topic.id for topic in topics}, get_project(workspace, project_id).settings.language
    if strangers := [name.topic_id for name in labels if name.topic_id not in known]:
        raise SeedtopicsError(
            f"The labels file has the topic “{strangers[0]}”, which the topics file lacks; check its id."
        )
    found: Sequence[list[str]] = [[] for _ in topics]
    if find_passages:
        texts = load_texts(workspace, project_id, text_sources(list_files(workspace, project_id)))
        found = typical_texts(topics, TextSample(texts, language), PASSAGES)
    topics = [
        replace(topic, passages=topic.passages or passages, seeds=topic.top(SEEDS), codebook_id=new_id())
        for topic, passages in zip(topics, found, strict=True)
    ]
    return _design(topics, labels, language)


def _design(topics: list[StudyTopic], labels: list[TopicName], language: str) -> Design:
    return Design(topics, labels, list(dict.fromkeys(name.method for name in labels)), language)


def create_study(workspace: Workspace, project_id: str, name: str, design: Design) -> Study:
    if not name.strip():
        raise SeedtopicsError("Give the study a name.")
    with workspace.transaction() as session:
        require_project(session, project_id)
        session.add(study := Study(project_id=project_id, name=" ".join(name.split()), design_json=asdict(design)))
    return study


def list_studies(workspace: Workspace, project_id: str) -> list[Study]:
    """Return a project's studies, the latest first."""
    return workspace.fetch(select(Study).filter_by(project_id=project_id).order_by(Study.id.desc()))


def change_design(workspace: Workspace, study_id: int, **changes: Any) -> Study:
    with workspace.transaction() as session:
        study = require_study(session, study_id)
        if study.state != "draft":
            raise SeedtopicsError("This study has been opened, so it can no longer change; make a new one.")
        study.design_json = asdict(replace(study.design, **changes))
    return study


def own_labels(design: Design, topic_id: str) -> list[str]:
    return [name.label for name in design.labels if (name.topic_id, name.method) == (topic_id, OWN_METHOD)]


def change_own_label(workspace: Workspace, study_id: int, topic_id: str, old: str | None, new: str) -> None:
    """Add a name of the analyst's own, or put it in place of `old`. A blank removes it.

    These names are rated as one more method's.
    """
    with workspace.transaction() as session:
        design = require_study(session, study_id).design
    typed = own_labels(design, topic_id)
    typed = [new if label == old else label for label in typed] if old in typed else [*typed, new]
    distinct = {rated_as(label): " ".join(label.split()) for label in typed if rated_as(label)}
    labels = [name for name in design.labels if (name.topic_id, name.method) != (topic_id, OWN_METHOD)]
    labels += [TopicName(topic_id, rank, label, OWN_METHOD) for rank, label in enumerate(distinct.values(), 1)]
    offered = {name.method for name in labels}
    methods = [method for method in dict.fromkeys([*design.methods, OWN_METHOD]) if method in offered]
    change_design(workspace, study_id, labels=labels, methods=methods)


def open_study(workspace: Workspace, study_id: int) -> None:
    """Open a study to raters. The first time, this freezes its design."""
    with workspace.transaction() as session:
        study = require_study(session, study_id)
        if study.state == "draft":
            study.design.check_askable()
            session.add(Link(study_id=study_id, kind="analyst"))
        study.state = "open"


def close_study(workspace: Workspace, study_id: int) -> None:
    workspace.execute(update(Study).filter_by(id=study_id, state="open").values(state="closed"))


def delete_study(workspace: Workspace, study_id: int) -> None:
    workspace.execute(delete(Study).filter_by(id=study_id))


def make_link(workspace: Workspace, study_id: int, name: str = "") -> Link:
    """Return a link for the named rater, or else for anybody to whom it is passed. A live one is not made twice.

    A rater whose link was revoked gets a new address, and goes on as the same rater.
    """
    if stored_password(workspace.home) is None:
        raise SeedtopicsError(
            f"A rater link needs an analyst password, which keeps raters out of the rest; {HOW_TO_SET}."
        )
    with workspace.transaction() as session:
        if require_study(session, study_id).state != "open":
            raise SeedtopicsError("This study is not open; open it first.")
        name = " ".join(name.split())
        link = _link_named(session, study_id, name)
        if link is None or (link.revoked and not name):
            session.add(link := Link(study_id=study_id, kind="personal" if name else "shared", name=name))
        elif link.revoked:
            link.token, link.revoked = new_token(), False
    return link


def invite(workspace: Workspace, study_id: int, names: Sequence[str]) -> Invited:
    """Make a personal link for each."""
    invited = Invited([], [])
    for name in filter(str.strip, names):
        with workspace.transaction() as session:
            earlier = _link_named(session, study_id, name)
        make_link(workspace, study_id, name)
        if earlier and earlier.name not in (listed := invited.resumed if earlier.revoked else invited.repeated):
            listed.append(earlier.name)
    return invited


def _link_named(session: Session, study_id: int, name: str) -> Link | None:
    """Return the link of this name, whatever its case. Of several, it is the live one, or else the latest."""
    links = select(Link).filter_by(study_id=study_id, kind="personal" if name else "shared")
    links = links.order_by(Link.revoked, Link.name != name, Link.id.desc())
    return next((link for link in session.scalars(links) if rated_as(link.name) == rated_as(name)), None)


def revoke_link(workspace: Workspace, link_id: int) -> None:
    """Stop a link. The ratings that came through it stay."""
    workspace.execute(update(Link).filter_by(id=link_id).values(revoked=True))


def list_links(workspace: Workspace, study_id: int) -> list[tuple[Link, int, int]]:
    """Return each link with its numbers of raters and of their ratings, without the distractors."""
    given = func.count(Answer.rating).filter(~Answer.distractor)
    counts = select(Link, func.count(Rater.id.distinct()), given).filter_by(study_id=study_id)
    with workspace.transaction() as session:
        rows = session.execute(counts.select_from(Link).outerjoin(Rater).outerjoin(Answer).group_by(Link.id))
        return [(link, raters, ratings) for link, raters, ratings in rows]


def has_live_links(workspace: Workspace) -> bool:
    live = select(Link.id).filter_by(revoked=False).join(Study).where(Link.kind != "analyst", Study.state == "open")
    with workspace.transaction() as session:
        return session.scalar(live.limit(1)) is not None


def load_ratings(workspace: Workspace, study_id: int) -> pd.DataFrame:
    """Return the ratings as `files.ratings_frame`, without the excluded raters. Raters are numbered, not named."""
    given = select(Rater.id, Answer.topic_id, Answer.label, Answer.rating, Answer.distractor).select_from(Answer)
    given = given.join(Rater).join(Link).where(Link.study_id == study_id, Answer.rating.is_not(None), ~Rater.excluded)
    with workspace.transaction() as session:
        rows, known_as = session.execute(given.order_by(Answer.id)).all(), aliases(session, study_id)
    ratings = pd.DataFrame(rows, columns=RATING_COLUMNS)
    return ratings_frame(ratings.assign(rater=ratings["rater"].map(known_as).astype(str)))


def require_study(session: Session, study_id: int) -> Study:
    if (study := session.get(Study, study_id)) is None:
        raise SeedtopicsError("This study has been deleted; choose another.")
    return study
