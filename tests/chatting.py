"""A stand-in chat model that goes by a few words, and texts for it to tag."""

import itertools

import pytest
from stand_in_server import MODEL, StandIn, tagging

from seedtopics import Codebook, Topic
from seedtopics.chat import client

KEY = "key-for-the-stand-in"
# No seed is in these, so only the chat model can find them.
SIGNS = {"Rude staff": "rolled her eyes", "Too expensive": "cost a fortune"}
TOPICS = Codebook(
    [
        Topic("Rude staff", "rude", description="The staff were rude."),
        Topic("Too expensive", "overpriced", description="It was too expensive."),
    ]
)
_REMARKS = "The guide rolled her eyes at us.", "Tickets cost a fortune.", "We saw the garden.", "The guide was rude."
_DAYS = "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"
TEXTS = [f"We came on {day}. {remark}" for day, remark in itertools.product(_DAYS, _REMARKS)]


def by_signs(asked):
    signs = SIGNS | {"Late delivery": "three days late"}
    return tagging(asked, [(name, sign) for name, sign in signs.items() if sign in asked.text])


def except_for(word, response):
    """Return a stand-in's way of answering that gives this response to the texts with a word."""
    return lambda asked: response if word in asked.text else by_signs(asked)


@pytest.fixture
def stand_in(monkeypatch):
    """Start a stand-in, which the environment names."""
    monkeypatch.setattr(client, "_RETRIES", 1)
    with StandIn(by_signs) as server:
        for name, value in {"URL": server.url, "MODEL": MODEL, "KEY": KEY}.items():
            monkeypatch.setenv(f"SEEDTOPICS_LLM_{name}", value)
        yield server
