"""A study's topics, labels and ratings files. In a table of labels or ratings, `key` is what a label is known by."""

from collections.abc import Sequence
from dataclasses import asdict

import pandas as pd

from seedtopics.errors import SeedtopicsError
from seedtopics.naming.files import ID_HEADERS, NAME_HEADERS, TERM_HEADERS, parse_topics
from seedtopics.naming.names import TopicName
from seedtopics.study.design import PASSAGES, SCALE, StudyTopic, rated_as
from seedtopics.tables.cells import name_key, tidy_id
from seedtopics.tables.formats.text_files import Source
from seedtopics.tables.named_columns import read_columns
from seedtopics.tables.numbers import read_numbers
from seedtopics.tables.overrides import NO_OVERRIDES, Overrides
from seedtopics.tables.reader import Table, table_of

RATING_COLUMNS = ["rater", "topic_id", "label", "rating", "distractor"]
_PASSAGE_COLUMNS = [f"passage{number + 1}" for number in range(PASSAGES)]
_FLAGS = dict.fromkeys(("0", "0.0", "0,0", "false", "no"), False) | dict.fromkeys(
    ("1", "1.0", "1,0", "true", "yes"), True
)


def parse_study_topics(source: Source, name: str, overrides: Overrides = NO_OVERRIDES) -> list[StudyTopic]:
    """Read a topics file, which may also have `subject`, `passage1` and `passage2`."""
    optional = [[column] for column in ("subject", *_PASSAGE_COLUMNS)]
    extras = read_columns(source, name, [ID_HEADERS, TERM_HEADERS], optional, overrides, lists=[TERM_HEADERS]).frame
    return [
        StudyTopic(
            **asdict(topic),
            subject=subject.strip(),
            passages=[passage.strip() for passage in passages if passage.strip()],
        )
        for topic, (_, _, subject, *passages) in zip(
            parse_topics(source, name, overrides), extras.to_numpy(), strict=True
        )
    ]


def study_topics_table(topics: Sequence[StudyTopic]) -> Table:
    rows = [(topic.id, " ".join(topic.terms), topic.subject, *topic.passage_cells) for topic in topics]
    return table_of(rows, ["topic_id", "terms", "subject", *_PASSAGE_COLUMNS])


def parse_names(source: Source, name: str, overrides: Overrides = NO_OVERRIDES) -> list[TopicName]:
    read = read_columns(source, name, [ID_HEADERS, ["rank"], NAME_HEADERS, ["method"]], [["new"]], overrides).frame
    labels = _tidied(read, "method", name)
    ranks = _whole_numbers(labels["rank"], 1, 10**6, f"a rank in “{name}”; count from 1")
    rows = zip(labels["topic_id"], ranks.tolist(), labels["label"].str.strip(), labels["method"], strict=True)
    return [TopicName(*row, new) for row, new in zip(rows, _flags(labels["new"], name), strict=True)]


def names_frame(labels: Sequence[TopicName]) -> pd.DataFrame:
    frame = pd.DataFrame(map(vars, labels), columns=["topic_id", "rank", "label", "method", "new"])
    return frame.assign(key=frame["label"].map(rated_as), new=frame["new"].astype(float))


def parse_ratings(source: Source, name: str) -> pd.DataFrame:
    """Read a ratings file. A blank is no answer."""
    ratings = read_columns(source, name, [["rater"], ID_HEADERS, NAME_HEADERS, ["rating"]], [["distractor"]]).frame
    ratings = _tidied(ratings[ratings["rating"].str.strip() != ""], "rater", name)
    flags = [bool(flag) for flag in _flags(ratings["distractor"], name)]
    numbers = _whole_numbers(ratings["rating"], 0, max(SCALE), f"a rating in “{name}”; write 0, 1, 2 or 3")
    return ratings_frame(ratings.assign(rater=ratings["rater"].map(rated_as), rating=numbers, distractor=flags))


def ratings_frame(ratings: pd.DataFrame) -> pd.DataFrame:
    """Return the ratings with `RATING_COLUMNS` and `key`. A rater's later answer stands."""
    keyed = ratings.astype({"rating": int, "distractor": bool}).assign(key=ratings["label"].map(rated_as))
    return keyed.drop_duplicates(["rater", "topic_id", "key", "distractor"], keep="last")


def ratings_table(ratings: pd.DataFrame) -> Table:
    return Table(ratings[RATING_COLUMNS].astype({"distractor": int}), RATING_COLUMNS)


def scores_table(scores: pd.DataFrame) -> Table:
    return Table.of(scores.round(6).astype(object).fillna(""))


def _tidied(frame: pd.DataFrame, whose: str, name: str) -> pd.DataFrame:
    frame = frame.assign(**{column: frame[column].map(tidy_id) for column in ("topic_id", whose)})
    for column in ("topic_id", whose, "label"):
        if len(lacking := frame[frame[column].map(rated_as) == ""]):
            row = ", ".join(filter(None, lacking.iloc[0]))[:80]
            raise SeedtopicsError(f"The row “{row}” of “{name}” has no {column}; fill it in, or remove the row.")
    return frame


def _flags(cells: pd.Series, name: str) -> list[bool | None]:
    if unclear := [cell for cell in cells if cell.strip() and name_key(cell) not in _FLAGS]:
        raise SeedtopicsError(f"“{unclear[0]}” under {cells.name} in “{name}” is unclear; write 0 or 1.")
    return [_FLAGS.get(name_key(cell)) for cell in cells]


def _whole_numbers(cells: pd.Series, lowest: int, highest: int, otherwise: str) -> pd.Series:
    numbers = read_numbers(cells)
    if not (valid := numbers.between(lowest, highest) & (numbers % 1 == 0)).all():
        raise SeedtopicsError(f"“{cells[~valid].iloc[0]}” is not {otherwise}.")
    return numbers.astype(int)
