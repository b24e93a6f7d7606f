"""The labels file and the ratings file, as tables. In both, `key` is what a label is known by."""

import unicodedata

import pandas as pd

from seedtopics.data.cells import name_key
from seedtopics.data.labelling_files import ID_NAMES, LABEL_NAMES, read_columns, tidy_id
from seedtopics.errors import SeedtopicsError

HIGHEST_RATING = 3
_FLAGS = {
    "": False,
    "0": False,
    "0.0": False,
    "false": False,
    "no": False,
    "1": True,
    "1.0": True,
    "true": True,
    "yes": True,
}


def parse_labels(data: bytes, name: str) -> pd.DataFrame:
    """`topic_id`, `rank`, `label`, `method` and `key`."""
    labels = _keyed(read_columns(data, name, [ID_NAMES, ["rank"], LABEL_NAMES, ["method"]]), "method", name)
    return labels.assign(rank=_whole_numbers(labels["rank"], 1, 10**6, f"a rank in “{name}”; count from 1"))


def parse_ratings(data: bytes, name: str) -> pd.DataFrame:
    """`rater`, `topic_id`, `label`, `rating`, `distractor` and `key`. A blank is no answer; a later one stands."""
    ratings = read_columns(data, name, [["rater"], ID_NAMES, LABEL_NAMES, ["rating"]], [["distractor"]])
    ratings = _keyed(ratings[ratings["rating"].str.strip() != ""], "rater", name)
    flags = ratings["distractor"].map(name_key).map(_FLAGS)
    if flags.isna().any():
        raise SeedtopicsError(
            f"“{ratings['distractor'][flags.isna()].iloc[0]}” under distractor in “{name}” is unclear; write 0 or 1."
        )
    numbers = _whole_numbers(ratings["rating"], 0, HIGHEST_RATING, f"a rating in “{name}”; write 0, 1, 2 or 3")
    ratings = ratings.assign(rater=ratings["rater"].map(_key), rating=numbers, distractor=flags.astype(bool))
    return ratings.drop_duplicates(["rater", "topic_id", "key", "distractor"], keep="last")


def _keyed(frame: pd.DataFrame, whose: str, name: str) -> pd.DataFrame:
    tidy = {"topic_id": frame["topic_id"].map(tidy_id), whose: frame[whose].map(tidy_id)}
    frame = frame.assign(**tidy, key=frame["label"].map(_key))
    for column, cells in (("topic_id", frame["topic_id"]), (whose, frame[whose]), ("label", frame["key"])):
        if (cells == "").any():
            raise SeedtopicsError(f"A row of “{name}” has no {column}; fill it in, or remove the row.")
    return frame


def _key(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split()).rstrip(".")


def _whole_numbers(cells: pd.Series, lowest: int, highest: int, otherwise: str) -> pd.Series:
    numbers = pd.to_numeric(cells.str.strip().str.replace(",", "."), errors="coerce")
    if not (valid := numbers.between(lowest, highest) & (numbers % 1 == 0)).all():
        raise SeedtopicsError(f"“{cells[~valid].iloc[0]}” is not {otherwise}.")
    return numbers.astype(int)
