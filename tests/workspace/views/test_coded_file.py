import io
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from guest_survey import FEBRUARY, JANUARY, TOPICS, add_wave, frame_of
from reporting import figures, report_on
from working import finish, latest

from seedtopics.analysis.findings.sentiment import Sentiments
from seedtopics.analysis.variables import NET_PROMOTER, Grouping
from seedtopics.checks.answers import Check
from seedtopics.tables.export import write_table_bytes
from seedtopics.tables.reader import TableReader
from seedtopics.workspace.checks import add_checks
from seedtopics.workspace.files import change_file
from seedtopics.workspace.questions import change_question, set_grouping
from seedtopics.workspace.runs.starting import start_extending
from seedtopics.workspace.views.coded_file import codebook_table, coded_questions, coded_table


def read_back(table, suffix=".csv"):
    return TableReader(write_table_bytes(table, suffix), f"coded{suffix}").read().frame


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".sav", ".parquet"])
def test_what_was_not_answered_or_not_tagged_is_blank_in_every_format(guests, suffix):
    workspace, liked, _ = guests
    add_wave(workspace, liked, "february.csv", FEBRUARY)
    start_extending(workspace, latest(workspace, liked).run)
    finish(workspace, liked)
    coded = read_back(coded_table(workspace, liked.id, coded_questions(workspace, liked.id), True, True), suffix)
    assert list(coded["id"]) == [f"00{number}" for number in range(1, 9)]
    assert list(coded["source file"]) == ["january.csv"] * 6 + ["february.csv"] * 2
    marks = {column: "".join(cells.replace("", "-")) for column, cells in coded.items()}
    assert marks["liked has:Staff"] == marks["liked group:People"] == "110-0110"
    assert (marks["disliked has:Price"], marks["disliked non-answer"]) == ("1--0-0--", "0110-0--")
    assert list(coded["disliked score:Price"] == "") == list(coded["disliked has:Price"] == "")
    assert list(coded["disliked evidence:Price"]) == ["Far too expensive.", *[""] * 7]


def test_a_column_that_a_later_file_calls_otherwise_stays_one(guests):
    workspace, liked, disliked = guests
    file = add_wave(workspace, liked, "february.csv", FEBRUARY.replace("weight", "wt").replace("disliked", "Q2"))
    roles = file.roles_json | {"weight": "wt", "group": "region"}
    change_file(workspace, file.id, roles_json=roles, questions_json={disliked.id: ["Q2"]})
    coded = read_back(coded_table(workspace, liked.id, []))
    assert coded.drop(columns="source file").equals(pd.concat(map(frame_of, [JANUARY, FEBRUARY]), ignore_index=True))


def test_non_answers_in_the_base_are_zeros(guests):
    workspace, liked, disliked = guests
    change_question(workspace, disliked.id, replace(disliked.question, counts_non_answers=True), None)
    coded = read_back(coded_table(workspace, liked.id, coded_questions(workspace, liked.id)))
    assert list(coded["disliked has:Price"]) == ["1", "0", "0", "0", "", "0"]


def test_regrouped_variables_sentiment_and_the_codebook_come_too(guests):
    workspace, liked, _ = guests
    set_grouping(workspace, liked.id, "country", Grouping({"UK": ["england", "Wales"], "US": ["USA"]}, "Other"))
    set_grouping(workspace, liked.id, "nps", NET_PROMOTER)
    first, second = coded_questions(workspace, liked.id)
    questions = [first, replace(second, sentiments=Sentiments(np.array([3]), np.array([0]), np.array([-1])))]
    table = coded_table(workspace, liked.id, questions)
    written = write_table_bytes(table, ".xlsx", {"Codebook": codebook_table(workspace, questions)})
    coded, codebook = pd.read_excel(io.BytesIO(written), None, engine="openpyxl", keep_default_na=False).values()
    assert list(coded["country, grouped"]) == ["UK", "UK", "US", "Other", "Other", ""]
    assert [name[:2] for name in coded["nps, grouped"]] == ["Pr", "Pr", "Pa", "De", "De", "Pa"]
    assert [cell.lower() for cell in coded["disliked sentiment:Staff"]] == ["", "", "", "negative", "", ""]
    assert list(codebook["column"]) == [column for column in coded if " has:" in column]
    assert list(read_back(table, ".sav")["nps, grouped"]) == list(coded["nps, grouped"])


@pytest.mark.parametrize("counts_non_answers", [False, True])
@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".sav", ".parquet"])
def test_the_command_reports_the_apps_own_figures_from_the_coded_file(guests, run, suffix, counts_non_answers):
    workspace, liked, disliked = guests
    change_question(workspace, disliked.id, replace(disliked.question, counts_non_answers=counts_non_answers), None)
    heavier = FEBRUARY.replace(",1.5", ",750").replace(",0.5", ",250").replace(",9,", ",Don't know,")
    add_wave(workspace, liked, "february.csv", heavier)
    start_extending(workspace, latest(workspace, disliked).run)
    result = finish(workspace, disliked)
    add_wave(workspace, liked, "untagged.csv", FEBRUARY.replace("00", "01"))
    add_checks(workspace, disliked.id, checks := [Check("It rained all day.", {TOPICS.ids[1]: True}, "teaching")])
    coded = coded_table(workspace, liked.id, coded_questions(workspace, liked.id), scores=True)
    Path(f"coded{suffix}").write_bytes(write_table_bytes(coded, suffix))
    options = ["--prefix", "disliked", "--weight-column", "weight", "--rating-column", "nps", "--out", "figures.csv"]
    assert run("report", f"coded{suffix}", *options)[0] == 0
    written = pd.read_csv("figures.csv", keep_default_na=False).set_index(["figure", "topic"])
    report = report_on(result.with_checks(checks))
    for kind, topic in [("share", "Price"), ("share", "Staff"), ("share", "(no topic)"), ("rating", ""), ("nps", "")]:
        assert written.loc[kind, topic].tolist()[2:4] == pytest.approx(figures(report, kind)[topic][4:6], abs=1e-4)
    # Topics counts this, and leaves the non-answers out of it.
    assert figures(report, "share")["(no topic)"].estimate == 0
