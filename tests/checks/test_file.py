import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from seedtopics import Codebook, SeedtopicsError, Topic
from seedtopics.checks.answers import AUDIT, TEACHING, Check, merge_checks, standing
from seedtopics.checks.file import checks_csv, parse_checks

CODEBOOK = Codebook([Topic("Price", id="p", code="101"), Topic("Food, drink", id="f", code="102")])


def read(text, encoding="utf-8"):
    return parse_checks(text.encode(encoding), "checks.csv", CODEBOOK)


@pytest.mark.parametrize(
    "text",
    [
        'text,labels\nToo dear.,Price\nThe café was dear.,"Food, drink|Price"\nNone,\n',
        "Text;Labels\r\nToo dear.;price\r\n;\r\nThe café was dear.;PRICE | food, drink\r\nNone;\r\n",
        "Checked in May\n\nlabels\ttext\tQueue\nPrice\tToo dear.\tAudit\n"
        "Price;Food, drink\tThe café was dear.\t\n\tNone\t\n",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
def test_a_file_reads_the_same_however_it_was_saved(text, encoding):
    assert read(text, encoding).checks == [
        Check("Too dear.", {"p": True, "f": False}),
        Check("The café was dear.", {"p": True, "f": True}),
        Check("None", {"p": False, "f": False}),
    ]


def test_a_topic_outside_checked_topics_is_unchecked_not_absent():
    assert read("text,labels,queue,checked_topics\nIt rained.,,teaching,Price\n").checks == [
        Check("It rained.", {"p": False}, TEACHING)
    ]


def test_what_was_not_understood_is_said():
    notes = read("text,labels\nToo dear.,Price\nToo  dear.,\n,Price\n").notes
    assert [note.split(": ")[-1] for note in notes] == ["1.", "1."]


def test_an_unknown_label_is_never_a_no():
    rows = "".join(f"Text {n},Price,audit\n" for n in range(30))
    found = read(f"text,labels,queue\nA,Price|Meals,audit\nB,Price|Meals,teaching\nC,None,audit\n{rows}")
    assert found.checks[:2] == [Check("B", {"p": True}, TEACHING), Check("C", {"p": False, "f": False})]
    assert found.notes[-1].endswith("an unknown label: “Meals”.")
    with pytest.raises(SeedtopicsError, match="name no topic: “Meals”"):
        read("text,labels\nA,Price\nB,Meals\n")


CHOICE = {"result": [{"type": "choices", "value": {"choices": ["Price", "Food, drink"]}}]}


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("codes.csv", "id,Verbatim,Code 1,Code 2,Code 3\n1,Dear cake.,101,102.0,\n2,It rained.,,,"),
        ("marks.csv", 'Response,Price,"Food, drink"\nDear cake.,1,x\nIt rained.,0,'),
        ("pandas.csv", "text,tags\nDear cake.,\"['Price', 'Food, drink']\"\nIt rained.,[]"),
        ("doccano.csv", 'id,text,label,Comments\n1,Dear cake.,"Food, drink#Price",[]\n2,It rained.,,[]'),
        (
            "doccano.jsonl",
            '{"text": "Dear cake.", "label": ["Price", "Food, drink"]}\n{"text": "It rained.", "label": []}',
        ),
        ("min.json", [{"text": "Dear cake.", "about": CHOICE["result"][0]["value"]}, {"text": "It rained."}]),
        (
            "studio.json",
            [
                {"id": 1, "data": {"text": "Dear cake."}, "annotations": [CHOICE], "predictions": []},
                {"id": 2, "data": {"text": "It rained."}, "annotations": [{"result": []}], "predictions": [CHOICE]},
            ],
        ),
    ],
)
def test_answers_that_were_coded_elsewhere_are_checks(name, data):
    checks = parse_checks((data if isinstance(data, str) else json.dumps(data)).encode(), name, CODEBOOK).checks
    assert checks == [Check("Dear cake.", {"p": True, "f": True}), Check("It rained.", {"p": False, "f": False})]


def test_a_tagged_files_own_guesses_are_no_checks():
    with pytest.raises(SeedtopicsError, match="no column “labels”"):
        read("text,topics,score:Price\nToo dear.,Price,0.9\n")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("text,stars\nToo dear.,2\n", "no column “labels”"),
        ("text,labels\nToo dear.,Cost\n", "No label in “checks.csv” is the name of a topic"),
        ("text,labels,queue\nToo dear.,Price,random\n", "“random” in “checks.csv” is not a queue"),
    ],
)
def test_a_bad_file_is_explained(text, message):
    with pytest.raises(SeedtopicsError, match=message):
        read(text)


checks = st.builds(
    Check,
    st.sampled_from(["=1+1", '-"so so", really', "Two\nlines.", "None", "007", "服务 很好"]),
    st.dictionaries(st.sampled_from("pf"), st.booleans(), min_size=1),
    st.sampled_from([AUDIT, TEACHING]),
    st.sampled_from([True, False, None]),
    st.booleans(),
)


@given(st.lists(checks, min_size=1, max_size=8))
def test_checks_survive_a_round_trip(given):
    read = parse_checks(checks_csv(given, CODEBOOK, {}), "checks.csv", CODEBOOK).checks
    assert read == standing(given) == standing(read)
    answers = [(check.key, id) for check in read for id in check.answers]
    assert len(answers) == len(set(answers))
    assert [check.answers for check in merge_checks(read)] == [check.answers for check in merge_checks(given)]


def test_a_correction_amends_the_audit_and_is_marked():
    audited = Check("Too dear.", {"p": False, "f": False}, AUDIT, saw_suggestions=False)
    corrected = Check("Too dear.", {"p": True, "f": False}, TEACHING, saw_suggestions=True)
    assert checks_csv([audited, corrected], CODEBOOK, {audited.key: 7.254}).decode().splitlines() == [
        "text,labels,queue,checked_topics,saw_suggestions,in_bulk,counts_as",
        "Too dear.,{0},audit,{0},1,0,7.25".format(*CODEBOOK.names),
        'Too dear.,,audit,"{1}",0,0,7.25'.format(*CODEBOOK.names),
    ]


@pytest.mark.parametrize(("typed", "yes"), [("Y", True), (" yes", True), ("1", True), ("x", True), ("No", False)])
def test_a_question_takes_a_plain_yes_or_no(typed, yes):
    file = f"text,labels,queue,checked_topics\nToo dear.,{typed},teaching,{CODEBOOK.names[0]}\n"
    read = parse_checks(file.encode(), "questions.csv", CODEBOOK)
    assert read.checks[0].answers == {"p": yes}
    assert any("every answer counts as a no" in note for note in read.notes) != yes


def test_a_doubtful_answer_to_a_question_is_left_out_and_quoted():
    typed = {"Too dear.": "yes", "So so.": "maybe", "Hm.": "?", "It rained.": ""}
    rows = "".join(f"{text},{answer},teaching,Price\n" for text, answer in typed.items())
    found = read(f"text,labels,queue,checked_topics\n{rows}")
    assert found.checks == [Check("Too dear.", {"p": True}, TEACHING), Check("It rained.", {"p": False}, TEACHING)]
    assert found.notes == ["Questions left out because the answer is not yes or no (“maybe”, “?”): 2."]


def test_a_topic_whose_questions_look_unanswered_is_named():
    (note,) = read(
        'text,labels,queue,checked_topics\nToo dear.,y,teaching,Price\nTasty.,,teaching,"Food, drink"\n'
    ).notes
    assert note.startswith("No answer in “checks.csv” is a yes for Food, drink.")


def test_the_later_answer_stands_whatever_the_spacing():
    merged = merge_checks([Check("Too dear.", {"p": False, "f": True}), Check(" Too\r\ndear. ", {"p": True})])
    assert [check.answers for check in merged] == [{"p": True, "f": True}]
