import pytest
from hypothesis import given
from hypothesis import strategies as st

from seedtopics import Codebook, SeedtopicsError, Topic
from seedtopics.checks.label_column import label_matrix, label_values, match_labels, split_labels

CLEAN = Codebook({"Food": ["sushi", "ramen"], "Service": ["waiter", "customer service"]})


@pytest.mark.parametrize(
    "text",
    [
        'topic,seed_words\nFood,"sushi, ramen"\nService,"waiter, customer service"\n',
        "Topic;Seed Words\nFood;sushi,ramen\n;\nService;waiter, customer service,\n",
        "My topics\n\ntopic,seed_words\nFood,sushi,ramen\nService,waiter, customer service\n",
        "topic,seed_words,\nFood,sushi,ramen\nService,waiter,customer service\n",
        'seed_words,TOPIC,notes\n"sushi; ramen; Sushi", Food ,x\n"waiter\ncustomer  service",Service,\n',
    ],
)
def test_codebooks_as_people_type_them(text):
    assert Codebook.parse(text.encode(), "codebook.csv") == CLEAN


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("subject,seeds\nFood,sushi\n", "no column “topic”"),
        ("label,words\nFood,sushi\n", "no column “seed_words”"),
        ("topic,seed_words\nFood,sushi\nfood,ramen\n", "Two topics are called “food”"),
        ("topic,seed_words\n,sushi\n", "“sushi” has no name"),
        ("topic,seed_words\nFood|Drink,sushi\n", "rename it"),
        ("topic,seed_words\n???,\n", "give it a seed word"),
    ],
)
def test_a_bad_codebook_says_what_to_mend(text, cause):
    with pytest.raises(SeedtopicsError, match=cause):
        Codebook.parse(text.encode(), "codebook.csv")


def test_the_name_counts_as_a_seed():
    assert Topic("Food and drink", "cake, food").terms == ("cake", "food", "drink")


phrases = st.lists(st.text("abß服=-' ", max_size=8), max_size=3)


@given(st.sampled_from(["=Größe", "服务", "Food, drink", 'The "view"']), phrases, phrases)
def test_export_then_import_changes_nothing(name, seeds, exclude):
    codebook = Codebook([Topic(name, seeds, exclude)])
    assert Codebook.parse(codebook.to_csv(), "codebook.csv") == codebook


def test_an_imported_topic_keeps_the_id_of_its_namesake():
    imported = Codebook({"Price": "bill", "service": "staff"}).with_ids_from(CLEAN)
    assert imported.ids[1] == CLEAN.ids[1]
    assert imported.ids[0] not in CLEAN.ids


def test_labels_split_at_commas_except_inside_a_name():
    assert split_labels("Food, drink; price | Staff,Noise", ["food, drink"]) == [
        "Food, drink",
        "price",
        "Staff",
        "Noise",
    ]


def test_labels_match_by_name_unless_the_analyst_chose():
    cells = ["FOOD|waiters", "", "service|other"]
    matched = match_labels(label_values(cells, CLEAN), CLEAN, {"waiters": CLEAN.ids[1], "service": None})
    assert label_matrix(cells, CLEAN, matched).tolist() == [[True, True], [False, False], [False, False]]


@pytest.mark.parametrize("header", ["group", "Net", "CATEGORY", "parent"])
def test_groups_descriptions_and_always_phrases_are_read_and_written(header):
    rows = f"{header},topic,seed_words,description,always\n"
    rows += 'Fit,Runs small,snug,"It runs  small, or tight.","size up; tiny"\n'
    codebook = Codebook.parse((rows + ",Price,cheap,,\nfit ,Runs large,huge,,\n").encode(), "codebook.csv")
    assert codebook.topics[0] == Topic(
        "Runs small", "snug", group="Fit", description="It runs small, or tight.", always=["size up", "tiny"]
    )
    assert codebook.groups == {"Fit": [0, 2]}
    assert Codebook.parse(codebook.to_csv(), "again.csv") == codebook == Codebook.from_records(codebook.to_records())


def test_adding_a_codebook_keeps_the_topics_that_are_there():
    mine = Codebook({"Price": "dear"})
    both = mine.extended_by(Codebook({"Staff": "rude", "price": "cheap"}))
    assert (both, both.ids[0]) == (Codebook({"Price": "dear", "Staff": "rude"}), mine.ids[0])
