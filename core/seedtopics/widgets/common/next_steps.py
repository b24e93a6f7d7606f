"""The link to the next step, on every page that has tags to go by."""

from collections.abc import Sequence

from seedtopics.checks.answers import Check
from seedtopics.widgets.common import layout
from seedtopics.widgets.common.audit_plan import audit_goal, audited_topics
from seedtopics.widgets.common.state import taught_checks, workspace
from seedtopics.workspace.runs.inputs import is_outdated
from seedtopics.workspace.runs.results import RunResult
from seedtopics.workspace.runs.rounds import Rounds
from seedtopics.workspace.runs.starting import is_running
from seedtopics.workspace.runs.tuning import tuned_on
from seedtopics.workspace.views.next_steps import NextSteps, Page

_PAGES = {
    "topics": layout.TOPICS_PAGE,
    "teach": layout.TEACH_PAGE,
    "audit": layout.AUDIT_PAGE,
    "tune": layout.TUNE_PAGE,
    "explore": layout.EXPLORE_PAGE,
    "report": layout.REPORT_PAGE,
}


def step_after(page: Page, result: RunResult, checks: Sequence[Check]) -> None:
    """Draw the one step that the project's state calls for after this page."""
    run = result.run
    with layout.showing_errors():
        step = NextSteps(
            Rounds(result, checks, taught_checks(run)),
            is_outdated(workspace(), run) and not is_running(workspace(), run.project_id),
            tuned_on(run) != {},
            audit_goal(result, checks, audited_topics(result, checks)).has_enough,
        ).after(page)
        layout.next_step(_PAGES[step.page], layout.literal(step.words), {"topic": step.topic} if step.topic else None)
