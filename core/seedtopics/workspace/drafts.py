"""The settings that the Tune page shows, before they are applied."""

from dataclasses import asdict, dataclass, replace
from typing import Any

from seedtopics.analysis.accuracy.grid import Point
from seedtopics.tables.tagged import THRESHOLD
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


def load_draft(workspace: Workspace, run: Run) -> Draft:
    """A new run begins a new draft."""
    preferences = get_project(workspace, run.project_id).preferences
    return Draft(**preferences["draft"]) if preferences.get("draft_run") == run.id else Draft.of(run)


def change_draft(workspace: Workspace, run: Run, **changes: Any) -> None:
    draft = replace(load_draft(workspace, run), **changes)
    moved = {id: value for id, value in (draft.thresholds or {}).items() if value != THRESHOLD}
    remember(workspace, run.project_id, draft_run=run.id, draft=asdict(replace(draft, thresholds=moved or None)))
