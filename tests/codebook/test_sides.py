import pytest

from seedtopics import Topic
from seedtopics.codebook.sides import states_a_side


@pytest.mark.parametrize(
    ("name", "description", "expected"),
    [
        ("Runs small", "The garment runs small.", True),
        ("Good food", "The food or drink was good.", True),
        ("Rude staff", "The staff were rude or unhelpful.", True),
        ("Too crowded", "It was crowded, or there were queues.", True),
        ("Thin or sheer", "The fabric is thin or see-through.", True),
        ("Rude staff", "", False),
        ("Staff", "The staff were kind or rude.", False),
        ("Staff", "The staff were or were not kind.", False),
        ("Safety", "The patient felt safe or unsafe.", False),
        ("Appointments", "The appointment was by phone or in person.", False),
        ("Price", "This is about the price.", False),
    ],
)
def test_a_description_takes_a_side_unless_it_offers_both_or_neither(name, description, expected):
    assert states_a_side(Topic(name, description=description)) == expected
