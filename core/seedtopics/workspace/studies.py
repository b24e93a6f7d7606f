"""A project's label studies, as their owner handles them: drafting, opening, inviting, and using the ratings."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

import pandas as pd
from sqlalchemy import delete, func, select, update
from sqlalchemy.orm import Session

from seedtopics.codebook.topics import Codebook, Topic
from seedtopics.errors import SeedtopicsError
from seedtopics.naming.names import TopicName
from seedtopics.naming.topic_terms import typical_texts
from seedtopics.study.design import PASSAGES, Design, StudyTopic
from seedtopics.study.files import RATING_COLUMNS, ratings_frame
from seedtopics.text.sample import TextSample
from seedtopics.workspace.codebooks import current_codebook, save_codebook
from seedtopics.workspace.discoveries import codebook_id, unshared
from seedtopics.workspace.files import list_files, load_texts, text_sources
from seedtopics.workspace.password import HOW_TO_SET, stored_password
from seedtopics.workspace.projects import get_project
from seedtopics.workspace.store.database import Workspace, require_project
from seedtopics.workspace.store.schema import Answer, Discovery, Link, Rater, Study, new_id

OWN_METHOD = "own"
_SEEDS = 5


def discovered_design(discovery: Discovery) -> Design:
    """Its coherent topics are chosen."""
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
    """With `find_passages`, a topic that has none gets the project's texts that are most typical of it."""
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
        replace(topic, passages=topic.passages or passages, seeds=topic.top(_SEEDS), codebook_id=new_id())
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
    """The latest comes first."""
    with workspace.transaction() as session:
        return list(session.scalars(select(Study).filter_by(project_id=project_id).order_by(Study.id.desc())))


def change_design(workspace: Workspace, study_id: int, **changes: Any) -> Study:
    with workspace.transaction() as session:
        study = _require_study(session, study_id)
        if study.state != "draft":
            raise SeedtopicsError("This study has been opened, so it can no longer change; make a new one.")
        study.design_json = asdict(replace(study.design, **changes))
    return study


def add_own_label(workspace: Workspace, study: Study, topic_id: str, label: str) -> None:
    """The analyst's own names are rated as one more method's."""
    design = study.design
    rank = 1 + sum((name.topic_id, name.method) == (topic_id, OWN_METHOD) for name in design.labels)
    labels = [*design.labels, TopicName(topic_id, rank, " ".join(label.split()), OWN_METHOD)]
    change_design(workspace, study.id, labels=labels, methods=list(dict.fromkeys([*design.methods, OWN_METHOD])))


def open_study(workspace: Workspace, study_id: int) -> None:
    """The first time, this freezes its design."""
    with workspace.transaction() as session:
        study = _require_study(session, study_id)
        if study.state == "draft":
            study.design.check_askable()
            session.add(Link(study_id=study_id, kind="analyst"))
        study.state = "open"


def close_study(workspace: Workspace, study_id: int) -> None:
    with workspace.transaction() as session:
        session.execute(update(Study).filter_by(id=study_id, state="open").values(state="closed"))


def delete_study(workspace: Workspace, study_id: int) -> None:
    with workspace.transaction() as session:
        session.execute(delete(Study).filter_by(id=study_id))


def make_link(workspace: Workspace, study_id: int, name: str = "") -> Link:
    """For the one rater who is named, or else for anybody to whom it is passed. One that is live is not made twice."""
    if stored_password(workspace.home) is None:
        raise SeedtopicsError(
            f"A rater link needs an analyst password, which keeps raters out of the rest; {HOW_TO_SET}."
        )
    with workspace.transaction() as session:
        if _require_study(session, study_id).state != "open":
            raise SeedtopicsError("This study is not open; open it first.")
        values = {"study_id": study_id, "kind": "personal" if name.strip() else "shared", "name": name.strip()}
        session.add(link := session.scalar(select(Link).filter_by(revoked=False, **values)) or Link(**values))
    return link


def revoke_link(workspace: Workspace, link_id: int) -> None:
    """The ratings that came through it stay."""
    with workspace.transaction() as session:
        session.execute(update(Link).filter_by(id=link_id).values(revoked=True))


def list_links(workspace: Workspace, study_id: int) -> list[tuple[Link, int, int]]:
    """Each with its numbers of raters and of ratings."""
    counts = select(Link, func.count(Rater.id.distinct()), func.count(Answer.rating)).filter_by(study_id=study_id)
    with workspace.transaction() as session:
        rows = session.execute(counts.select_from(Link).outerjoin(Rater).outerjoin(Answer).group_by(Link.id))
        return [(link, raters, ratings) for link, raters, ratings in rows]


def has_live_links(workspace: Workspace) -> bool:
    live = select(Link.id).filter_by(revoked=False).join(Study).where(Link.kind != "analyst", Study.state == "open")
    with workspace.transaction() as session:
        return session.scalar(live.limit(1)) is not None


def load_ratings(workspace: Workspace, study_id: int) -> pd.DataFrame:
    """As `files.ratings_frame`. Raters are numbered, not named."""
    with workspace.transaction() as session:
        return given_ratings(dealt_answers(session, study_id))


def dealt_answers(session: Session, study_id: int) -> pd.DataFrame:
    """`RATING_COLUMNS`, with no rating where none is given yet, and when and through which link each was dealt."""
    columns = Rater.id, Answer.topic_id, Answer.label, Answer.rating, Answer.distractor, Answer.created_at, Link.revoked
    rows = session.execute(
        select(*columns, Link.kind)
        .select_from(Answer)
        .join(Rater)
        .join(Link)
        .filter_by(study_id=study_id)
        .order_by(Answer.id)
    )
    answers = pd.DataFrame(rows.all(), columns=[*RATING_COLUMNS, "dealt_at", "revoked", "kind"])
    names = [f"rater {number + 1}" for number in pd.factorize(answers["rater"])[0]]
    return answers.assign(rater=pd.Series(names, dtype=str).mask(answers["kind"] == "analyst", "analyst"))


def given_ratings(answers: pd.DataFrame) -> pd.DataFrame:
    return ratings_frame(answers.loc[answers["rating"].notna(), RATING_COLUMNS])


def adopt_name(workspace: Workspace, project_id: str, topic: StudyTopic, label: str) -> None:
    """Rename the topic in the project's codebook, or add it there."""
    version, name = current_codebook(workspace, project_id), label[:1].upper() + label[1:]
    topics = [replace(known, name=name) if known.id == topic.codebook_id else known for known in version.codebook]
    if topic.codebook_id not in version.codebook.ids:
        topics.append(Topic(name, unshared(topic.seeds, version.codebook), id=topic.codebook_id))
    save_codebook(workspace, project_id, Codebook(topics), based_on=version.id)


def _require_study(session: Session, study_id: int) -> Study:
    if (study := session.get(Study, study_id)) is None:
        raise SeedtopicsError("This study has been deleted; choose another.")
    return study
