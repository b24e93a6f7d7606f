"""Trying the chat model on the audited texts alone, to see whether a whole run would be worth it."""

from dataclasses import asdict
from typing import NamedTuple

import numpy as np

from seedtopics.analysis.accuracy.estimates import Estimates
from seedtopics.analysis.accuracy.truth import Truth
from seedtopics.cache import Arrays
from seedtopics.chat.coding import UNREAD
from seedtopics.checks.answers import locate
from seedtopics.hashing import content_hash
from seedtopics.progress import OnProgress
from seedtopics.readers.chat import ChatReader
from seedtopics.tagging.settings import Settings
from seedtopics.workspace.checks import list_checks
from seedtopics.workspace.codebooks import current_codebook, get_codebook
from seedtopics.workspace.jobs.requests import Request
from seedtopics.workspace.runs.chatting import project_briefing
from seedtopics.workspace.runs.results import RunResult, load_result
from seedtopics.workspace.store.database import Workspace

TRIAL_JOB = "chat trial"


class Comparison(NamedTuple):
    """Both taggers against the audit, on the texts that both have read and the topics that both have."""

    truth: Truth
    chat_model: Estimates
    present_run: Estimates
    unread: int


def trial_request(workspace: Workspace, result: RunResult) -> Request:
    project_id = result.run.project_id
    audited = result.audit_truth(list_checks(workspace, project_id)).keys
    told = content_hash(asdict(project_briefing(workspace, project_id)), np.sort(audited))
    arguments = {"codebook_id": current_codebook(workspace, project_id).id, "told": told}
    return Request.about(workspace, result.run, TRIAL_JOB, arguments)


def carry_out_trial(request: Request, on_progress: OnProgress) -> Arrays:
    """Ask just as a whole run would, so that it need not ask about these texts again."""
    workspace, project_id = request.workspace, request.project_id
    result, codebook = load_result(workspace, request.run), get_codebook(workspace, request.arguments["codebook_id"])
    rows = result.audit_truth(list_checks(workspace, project_id)).within(result.tags.keys)[1]
    corpus = Settings("llm", language=result.language).corpus(result.texts[row] for row in rows)
    reader = ChatReader(project_briefing(workspace, project_id), codebook, result.language)
    starts = reader.answers(corpus.sentences, request.cache, on_progress, again=True).spans[
        corpus.mention_sentences, :, 0
    ]
    keys, unread = corpus.keys[corpus.mention_texts], (starts == UNREAD).any(axis=1)
    return {"keys": keys, "tagged": starts >= 0, "unread": keys[unread]}


def comparison(request: Request, answer: Arrays, result: RunResult) -> Comparison:
    asked, had = get_codebook(request.workspace, request.arguments["codebook_id"]).ids, result.tags.codebook.ids
    ids, truth = (
        [id for id in had if id in asked],
        result.audit_truth(list_checks(request.workspace, request.project_id)),
    )
    truth, rows = truth.about(ids).only(~np.isin(truth.keys, answer["unread"])).within(result.tags.keys)
    # A text with no word in it is not sent, and has no topic.
    theirs = np.pad(answer["tagged"], ((0, 1), (0, 0)))[locate(truth.keys, answer["keys"])]
    both = theirs[:, list(map(asked.index, ids))], result.tags.predicted[rows][:, list(map(had.index, ids))]
    return Comparison(truth, Estimates.of(truth, both[0]), Estimates.of(truth, both[1]), len(answer["unread"]))
