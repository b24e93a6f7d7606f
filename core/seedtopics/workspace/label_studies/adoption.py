"""Giving the codebook a name that a study's raters liked."""

from dataclasses import asdict, replace

from seedtopics.codebook.topics import Codebook, Topic
from seedtopics.discovery.draft import capitalised
from seedtopics.naming.names import name_stems
from seedtopics.naming.topic_terms import SHOWN_TERMS
from seedtopics.study.design import Design, StudyTopic
from seedtopics.workspace.codebooks import current_codebook, save_codebook
from seedtopics.workspace.discoveries import unshared
from seedtopics.workspace.label_studies.studies import SEEDS, require_study
from seedtopics.workspace.store.database import Workspace
from seedtopics.workspace.store.schema import Study


def likely_twin(design: Design, topic: StudyTopic, codebook: Codebook) -> Topic | None:
    """Return the codebook's topic with most of this one's terms, among those that stand for none of the study's."""
    terms, taken = [name_stems(term) for term in topic.top(SHOWN_TERMS)], {t.codebook_id for t in design.topics}

    def overlap(known: Topic) -> tuple[int, list[bool]]:
        stems = set(map(name_stems, known.terms))
        found = [term in stems for term in terms]
        return sum(found), found

    twin = max((known for known in codebook if known.id not in taken), key=overlap, default=None)
    return twin if twin and overlap(twin)[0] else None


def adopt_name(workspace: Workspace, project_id: str, topic: StudyTopic, label: str) -> None:
    """Rename the topic in the project's codebook, or add it there."""
    version, name = current_codebook(workspace, project_id), capitalised(label)
    seeds = _seeds(topic, Codebook(known for known in version.codebook if known.id != topic.codebook_id))
    topics = [
        # A name counts as a seed, so a topic that had no other would lose all that it was found by.
        replace(known, name=name, seeds=known.seeds or tuple(seeds)) if known.id == topic.codebook_id else known
        for known in version.codebook
    ]
    if topic.codebook_id not in version.codebook.ids:
        topics.append(Topic(name, seeds, id=topic.codebook_id))
    save_codebook(workspace, project_id, Codebook(topics), based_on=version.id)


def rename_twin(workspace: Workspace, study: Study, topic: StudyTopic, twin: Topic, label: str) -> None:
    """Give the twin this name, and have the study's topic stand for it from then on."""
    adopt_name(workspace, study.project_id, replace(topic, codebook_id=twin.id), label)
    with workspace.transaction() as session:
        stored = require_study(session, study.id)
        topics = [replace(t, codebook_id=twin.id) if t.id == topic.id else t for t in stored.design.topics]
        stored.design_json = asdict(replace(stored.design, topics=topics))


def _seeds(topic: StudyTopic, others: Codebook) -> list[str]:
    """Return its seeds that no other topic has; else such terms as raters saw; and shared ones sooner than none."""
    shown = topic.top(SHOWN_TERMS)
    return unshared(topic.seeds, others) or unshared(shown, others)[:SEEDS] or topic.seeds or shown[:SEEDS]
