"""The settings that the Tune page shows, before they are applied."""

from collections.abc import Collection
from dataclasses import asdict, dataclass, replace
from typing import Any

from seedtopics.tables.tagged import THRESHOLD
from seedtopics.tagging.tuning import Point
from seedtopics.workspace.codebooks import get_codebook
from seedtopics.workspace.projects import get_project, remember
from seedtopics.workspace.store.database import Workspace
from seedtopics.workspace.store.schema import Run


@dataclass(frozen=True)
class Draft:
    """`thresholds` are by topic id."""

    gamma: float
    omega: float
    thresholds: dict[str, float] | None

    @classmethod
    def of(cls, run: Run) -> "Draft":
        return cls(run.settings.gamma, run.settings.omega_used, run.settings.thresholds)

    @property
    def point(self) -> Point:
        return Point(self.gamma, self.omega)

    def threshold(self, topic_id: str) -> float:
        return (self.thresholds or {}).get(topic_id, THRESHOLD)

    def moved_as(self, before: "Draft", after: "Draft") -> "Draft":
        """With the moves that led from one draft to another, except in the settings that have changed here since."""

        def moved(here: float, was: float, became: float) -> float:
            return became if here == was else here

        drafts = self, before, after
        ids = {id for draft in drafts for id in draft.thresholds or {}}
        thresholds = {id: moved(*(draft.threshold(id) for draft in drafts)) for id in ids}
        gamma, omega = map(moved, self.point, before.point, after.point)
        return Draft(gamma, omega, off_default(thresholds))


def off_default(thresholds: dict[str, float] | None, without: Collection[str] = ()) -> dict[str, float] | None:
    return {id: value for id, value in (thresholds or {}).items() if value != THRESHOLD and id not in without} or None


def load_draft(workspace: Workspace, run: Run) -> Draft:
    """Moves that were not applied carry over to a new run."""
    preferences = get_project(workspace, run.project_id).preferences
    if preferences.get("draft_run") == run.id:
        return Draft(**preferences["draft"])
    if not preferences.get("draft_from"):
        return Draft.of(run)
    draft = Draft.of(run).moved_as(Draft(**preferences["draft_from"]), Draft(**preferences["draft"]))
    ids = get_codebook(workspace, run.codebook_id).ids
    return replace(draft, thresholds=off_default(draft.thresholds, (draft.thresholds or {}).keys() - ids))


def change_draft(workspace: Workspace, run: Run, **changes: Any) -> None:
    draft = replace(load_draft(workspace, run), **changes)
    draft = replace(draft, thresholds=off_default(draft.thresholds))
    remember(workspace, run.project_id, draft_run=run.id, draft=asdict(draft), draft_from=asdict(Draft.of(run)))
