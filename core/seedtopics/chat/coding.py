"""Having a chat model code one text, and believing only what the codebook and the text bear out."""

import re
from collections.abc import Sequence

import numpy as np

from seedtopics.chat.briefing import Briefing
from seedtopics.chat.client import ChatClient, TooLongError, UnusableReplyError
from seedtopics.chat.connection import Connection
from seedtopics.codebook.topics import Topic
from seedtopics.errors import SeedtopicsError
from seedtopics.tables.cells import name_key

# A span is a quote's start and length. One of no length is a tag whose quote is not in the text.
# In place of a start: the text lacks the topic; the reply was of no use; nothing has been asked yet.
ABSENT, UNREAD, UNASKED = -1, -2, -3
# In characters. About 1,500 tokens, which leaves most of a small context to the codebook.
_LONGEST_PART = 6000
# If even so little does not fit, the codebook is at fault.
_SHORTEST_PART = 400
_MOST_REPEATS = 4
_BREAKS = re.compile(r"[.!?]\s|[\u3002\uff01\uff1f]"), re.compile(r"\s")
# Each keeps a text's length.
_PLAIN_SIGNS = str.maketrans("‘’“”–—", "''\"\"--")  # noqa: RUF001
_TEST_TOPICS = Topic("Late delivery", description="It came late."), Topic("Low price", description="It was cheap.")
_TEST_TEXT = "The parcel came three days late."


def code_text(
    client: ChatClient, briefing: Briefing, text: str, topics: Sequence[Topic], others: Sequence[Topic] = ()
) -> np.ndarray:
    """Return the spans, as (topics, 2). `others` are the codebook's topics that it is not asked about."""
    instructions = briefing.instructions(topics, text)
    fields = {"name": {"type": "string", "enum": [topic.name for topic in topics]}, "quote": {"type": "string"}}
    columns = {name_key(topic.name): column for column, topic in enumerate([*topics, *others])}
    spans, parts = np.tile([ABSENT, 0], (len(topics), 1)), parts_of(text)
    while parts:
        part = parts.pop(0)
        try:
            # It may list a topic once for each quote.
            listed = client.ask(instructions, part, fields, len(topics) + _MOST_REPEATS)
        except TooLongError:
            if len(part) <= _SHORTEST_PART:
                raise
            parts[:0] = _halves(part)
            continue
        found = [(name_key(each["name"]), str(each.get("quote") or "")) for each in listed]
        if found and not any(name in columns for name, _ in found):
            raise UnusableReplyError("named only topics that the codebook does not have")
        for name, quote in found:
            if (column := columns.get(name, len(topics))) < len(topics) and not spans[column, 1]:
                spans[column] = _place(quote, text)
    return spans


def try_connection(connection: Connection) -> bool:
    """Have a made-up text coded, and return whether that was done rightly. What would stop a run raises."""
    if not connection.model:
        raise SeedtopicsError("Choose a model, or type its name.")
    with ChatClient(connection, connection.model) as client:
        return (code_text(client, Briefing(connection.model), _TEST_TEXT, _TEST_TOPICS)[:, 0] >= 0).tolist() == [1, 0]


def parts_of(text: str) -> list[str]:
    """Return the pieces in which a text is first sent."""
    return [text] if len(text) <= _LONGEST_PART else [part for half in _halves(text) for part in parts_of(half)]


def _halves(text: str) -> list[str]:
    """Cut near the middle: after a sentence if one ends there, or else after a word."""
    middle, reach = len(text) // 2, len(text) // 4
    ends = ([found.end() for found in each.finditer(text, middle - reach, middle + reach)] for each in _BREAKS)
    cut = min(next(filter(None, ends), [middle]), key=lambda end: abs(end - middle))
    return [text[:cut].strip(), text[cut:].strip()]


def _place(quote: str, text: str) -> tuple[int, int]:
    """Find a quote, whatever the model did to its case, spacing, quotation marks and last stop."""
    plain, text = " ".join(quote.translate(_PLAIN_SIGNS).split()), text.translate(_PLAIN_SIGNS)
    for sought in (plain, plain.strip("\"' .…")):
        if any(map(str.isalnum, sought)) and (found := re.search(re.escape(sought), text, re.IGNORECASE)):
            return found.start(), len(found[0])
    return 0, 0
