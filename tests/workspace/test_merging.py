from seedtopics import Codebook, Topic
from seedtopics.checks.answers import AUDIT, TEACHING, Check
from seedtopics.workspace.checks import add_checks, list_checks
from seedtopics.workspace.codebooks import current_codebook, save_codebook
from seedtopics.workspace.merging import merge_topics
from seedtopics.workspace.projects import create_project


def test_merged_topics_bring_their_seeds_and_the_checks_that_settle_the_whole(workspace):
    project = create_project(workspace, "Merged")
    topics = [Topic("Slow", "slow", id="a", group="Service"), Topic("Price", id="p"), Topic("Queue", "wait", id="b")]
    version = save_codebook(workspace, project.id, Codebook(topics))
    given = [
        Check("audited yes", {"a": False, "b": True, "p": True}, saw_suggestions=True, drawn_from=["mark"]),
        Check("audited no", {"a": False, "b": False}),
        Check("half audited yes", {"a": True}),
        Check("half audited no", {"a": False}),
        Check("taught twice", {"a": False}, TEACHING),
        Check("taught twice", {"b": False}, TEACHING),
        Check("spot checked", {"b": True}, TEACHING, drawn_from=["mark"]),
    ]
    add_checks(workspace, project.id, given)
    merge_topics(workspace, version, ["a", "b"], "Waiting")
    merged, price = current_codebook(workspace, project.id).codebook
    assert (merged, price.id) == (Topic("Waiting", "slow, wait, Queue", group="Service"), "p")
    checks = list_checks(workspace, project.id)
    assert checks[: len(given)] == given
    assert {c.text: (c.answers[merged.id], c.queue, c.drawn_from) for c in checks[len(given) :]} == {
        "audited yes": (True, AUDIT, ["mark"]),
        "audited no": (False, AUDIT, None),
        "half audited yes": (True, TEACHING, None),
        "taught twice": (False, TEACHING, None),
        "spot checked": (True, TEACHING, None),
    }
    assert (checks[len(given)].saw_suggestions, checks[len(given)].given_at) == (True, checks[0].given_at)
