import numpy as np
import pytest

from seedtopics.checks.answers import TEACHING, Check
from seedtopics.workspace.runs.results import RunResult
from seedtopics.workspace.runs.rounds import Rounds
from seedtopics.workspace.store.schema import Run
from seedtopics.workspace.views.next_steps import NextSteps

ROWS = np.arange(200)
TEXTS = [f"text {row}" for row in ROWS]
CORRECTION = Check("another text", {"Late": True}, TEACHING)
ROUNDS = [Check(f"asked {number}", {"Late": True}, TEACHING) for number in range(20)]


@pytest.mark.parametrize(
    ("has", "tagged", "state", "after_teach_audit_tune_explore"),
    [
        (160, 160, {}, "report report report report"),
        (160, 160, {"is_outdated": True}, "topics topics topics topics"),
        (160, 160, {"audit_has_enough": False}, "audit report audit audit"),
        (160, 160, {"untaught": [CORRECTION]}, "report report report teach"),
        (180, 140, {}, "tune tune report report"),
        (180, 140, {"is_tuned": True}, "report report report report"),
        (40, 200, {"is_tuned": True}, "report teach report report"),
        (40, 200, {"is_tuned": True, "taught": ROUNDS}, "explore explore explore report"),
        (100, 100, {}, "explore explore explore report"),
    ],
    ids=["well", "outdated", "unaudited", "corrected", "misses", "tuned", "poor", "stays poor", "half untagged"],
)
def test_each_page_ends_in_what_the_state_calls_for(made_up_run, has, tagged, state, after_teach_audit_tune_explore):
    state = {"is_outdated": False, "is_tuned": False, "audit_has_enough": True} | state
    rows, taught = made_up_run({"Late": np.where(tagged > ROWS, 0.9, 0.1)}, {"text": TEXTS}), state.pop("taught", [])
    result = RunResult(rows.tags, rows.files, run=Run(rounds={"Late": [tagged, tagged, 0, 10]}))
    checks = [*(Check(TEXTS[row], {"Late": bool(row < has)}) for row in ROWS), *taught, *state.pop("untaught", [])]
    steps = NextSteps(Rounds(result, checks, taught), **state)
    pages = [steps.after(page).page for page in ("teach", "audit", "tune", "explore")]
    assert pages == after_teach_audit_tune_explore.split()
