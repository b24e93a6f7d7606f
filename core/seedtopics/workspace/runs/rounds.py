"""Rounds of answers about one topic: what to ask, when a round is due, starting it, and what it changed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from seedtopics.analysis.queues import disputed_rows, question_rows
from seedtopics.analysis.rounds import ROUND, Round, needs
from seedtopics.checks.answers import TEACHING, UNCHECKED, Check, about_topics, answers_by_key, skipped
from seedtopics.tagging.tags import Tags
from seedtopics.workspace.checks import freeze_checks, frozen_checks, list_checks
from seedtopics.workspace.codebooks import get_codebook
from seedtopics.workspace.projects import get_project, remember
from seedtopics.workspace.runs.inputs import RunInputs
from seedtopics.workspace.runs.results import RunResult
from seedtopics.workspace.runs.starting import RunOrder, require_latest, set_teaching
from seedtopics.workspace.runs.stored import list_runs, load_tags
from seedtopics.workspace.runs.tuning import clear_thresholds
from seedtopics.workspace.store.database import Workspace
from seedtopics.workspace.store.schema import Job, Run


@dataclass(frozen=True)
class Rounds:
    """Each topic's questions and progress. `checks` are the project's, and `taught` those that the run learnt from."""

    result: RunResult
    checks: Sequence[Check]
    taught: Sequence[Check]

    def questions(self, column: int, count: int) -> list[int]:
        """Return the next rows. Their order is the run's, so answering one leaves the others as they were."""
        tags, id = self.result.tags, self.result.tags.codebook.ids[column]
        answered = answers_by_key(self.checks, id).keys()
        before = answers_by_key(self.taught, id).keys() & answered
        since = (answered | skipped(self.checks, TEACHING, id)) - before
        # So many answers came from elsewhere, and stepping over them one by one would be slow.
        left_out = before | since if len(since) > 5 * count else before
        rows = question_rows(tags.scores[:, column], tags.keys, left_out, count + len(since - left_out))
        if (others := self.result.second_opinion) is not None:
            disputed = disputed_rows(tags.scores[:, column], others[:, column], tags.keys, left_out)
            rows = list(dict.fromkeys(disputed + rows))
        return [row for row in rows if tags.keys[row] not in since][:count]

    def untaught(self, column: int) -> int:
        """Return how many of a topic's answers are new, changed or taken back since the run."""
        id = self.result.tags.codebook.ids[column]
        return len(
            {key for key, _ in answers_by_key(self.taught, id).items() ^ answers_by_key(self.checks, id).items()}
        )

    def has_revised(self, column: int) -> bool:
        """Return whether an answer that the run learnt from has been changed or taken back."""
        id = self.result.tags.codebook.ids[column]
        return not answers_by_key(self.taught, id).items() <= answers_by_key(self.checks, id).items()

    @cached_property
    def asked(self) -> np.ndarray:
        """The texts that were answered one by one for teaching. Random ones are mostly easy, and teach less."""
        return np.array([len(answers_by_key(self._one_by_one, id)) for id in self.result.tags.codebook.ids])

    def in_round(self, column: int) -> int:
        """Return how many of a topic's `asked` texts the run has not learnt from."""
        id = self.result.tags.codebook.ids[column]
        return len(answers_by_key(self._one_by_one, id).keys() - answers_by_key(self.taught, id).keys())

    @cached_property
    def _one_by_one(self) -> list[Check]:
        return [
            check for check in self.checks if check.queue == TEACHING and not (check.in_bulk or check.in_spot_check)
        ]

    def last_round(self, column: int) -> Round | None:
        stored = (self.result.run.rounds or {}).get(self.result.tags.codebook.ids[column])
        return Round(*stored) if stored else None

    def is_settled(self, column: int) -> bool:
        return (last := self.last_round(column)) is not None and last.settles(self.asked[column])

    @cached_property
    def by_need(self) -> list[int]:
        """The columns that have not settled, the neediest first."""
        need = needs(self.result.tags.scores, self.result.tags.tagged, self.asked)
        return [column for column in np.argsort(-need, kind="stable").tolist() if not self.is_settled(column)]


def open_round(workspace: Workspace, project_id: str, topic_id: str) -> None:
    """Note that a topic is being answered. Answers that were imported, or set aside, start no round by themselves."""
    if topic_id not in (topics := _open_rounds(workspace, project_id)):
        remember(workspace, project_id, open_rounds=[*topics, topic_id])


def start_full_round(workspace: Workspace, run: Run, new_answers: Callable[[int], int]) -> bool:
    """Start an open round that has all its answers, if there is one. `new_answers` counts them by column."""
    topics = _open_rounds(workspace, run.project_id)
    for column, id in enumerate(get_codebook(workspace, run.codebook_id).ids):
        if id in topics and new_answers(column) >= ROUND:
            start_round(workspace, run, id)
            return True
    return False


def start_round(workspace: Workspace, run: Run, topic_id: str) -> Job:
    """Queue a run that is this one, except that one topic learns from its present answers."""
    project_id, inputs = run.project_id, RunInputs.of(run)
    require_latest(workspace, run)
    set_teaching(workspace, project_id, True)
    remember(workspace, project_id, open_rounds=[id for id in _open_rounds(workspace, project_id) if id != topic_id])
    others = set(get_codebook(workspace, run.codebook_id).ids) - {topic_id}
    checks = about_topics(frozen_checks(workspace, run.check_set_id), others)
    checks += about_topics(list_checks(workspace, project_id), [topic_id])
    clear_thresholds(workspace, run, [topic_id])
    tuning, check_set_id = inputs.tuning.without_thresholds_of([topic_id]), freeze_checks(workspace, project_id, checks)
    order = RunOrder(replace(inputs, tuning=tuning, check_set_id=check_set_id), run.id, "round")
    return order.submit(workspace, project_id)


def _open_rounds(workspace: Workspace, project_id: str) -> list[str]:
    return get_project(workspace, project_id).preferences.get("open_rounds", [])


def rounds_after(workspace: Workspace, earlier: Run, tags: Tags) -> dict[str, list[int]]:
    """Return the earlier run's rounds, and one for each topic whose answers are other in these tags."""
    before, rounds = load_tags(workspace, earlier), dict(earlier.rounds or {})
    was, now = (np.full(t.scores.shape, UNCHECKED) if t.answers is None else t.answers for t in (before, tags))
    for column in np.flatnonzero((was != now).any(axis=0)):
        answers = len(np.unique(tags.keys[was[:, column] != now[:, column]]))
        made = Round.of(before.tagged[:, column], tags.tagged[:, column], now[:, column] != UNCHECKED, answers)
        # The latest comes last.
        rounds.pop(id := tags.codebook.ids[column], None)
        rounds[id] = list(made)
    return rounds


def rounds_kept(workspace: Workspace, project_id: str, inputs: RunInputs, tags: Tags) -> dict[str, list[int]] | None:
    """Return the latest run's rounds for the topics that are unedited and still taught, if only topics differ."""
    latest = next(iter(list_runs(workspace, project_id)), None)
    if latest is None or not latest.rounds or tags.answers is None:
        return None
    if replace(inputs, codebook_id=latest.codebook_id).fit_key != RunInputs.of(latest).fit_key:
        return None
    topics, taught = get_codebook(workspace, latest.codebook_id).topics, (tags.answers != UNCHECKED).any(axis=0)
    same = {topic.id for topic, is_taught in zip(tags.codebook, taught, strict=True) if is_taught and topic in topics}
    return {id: made for id, made in latest.rounds.items() if id in same} or None
